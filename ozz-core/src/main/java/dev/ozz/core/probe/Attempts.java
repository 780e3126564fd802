package dev.ozz.core.probe;

import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.exec.Executable;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes attempts on a guest, many to a job. */
final class Attempts {
  private static final int PER_JOB = 64;

  private Attempts() {}

  /** The errno of each. It is 0 too for one that blocked, or that ended its process or guest. */
  static Map<Attempt, Integer> errnos(Collection<Attempt> attempts, Guest guest) {
    Map<Attempt, Integer> errnos = new HashMap<>();
    Deque<Attempt> waiting = new ArrayDeque<>(attempts);
    while (!waiting.isEmpty()) {
      List<Attempt> next =
          Stream.generate(waiting::remove).limit(Math.min(PER_JOB, waiting.size())).toList();
      Executable program = new Executable(next.stream().map(Attempt::lower).toList(), 0);
      List<CallResult> results = guest.run(Job.sequential(program, Job.Option.HURRIED)).calls();
      for (int i = 0; i < next.size(); i++) {
        if (i > 0 && results.get(i).status() == CallResult.Status.NOT_RUN) {
          waiting.add(next.get(i));
        } else {
          errnos.put(next.get(i), results.get(i).errno());
        }
      }
    }
    return errnos;
  }
}
