package dev.ozz.core.vm;

import dev.ozz.core.model.Event;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import java.util.ArrayList;
import java.util.List;

/** The code that interrupts and kernel threads run, which no call's profile shows. */
public final class NonCallSites {
  private NonCallSites() {}

  /** A job that runs the program, and watches them until just after it. */
  public static Job watching(Executable program) {
    List<ExecutableCall> calls = new ArrayList<>(List.of(Calls.routine("ozzwatch", 0, 0, 0)));
    calls.addAll(program.calls());
    calls.add(Calls.routine("ozzfound", calls.size(), 0, 0));
    return Job.sequential(new Executable(calls, program.slots()));
  }

  /** One event for each site that they ran during such a job. */
  public static List<Event> in(JobResult watched) {
    return watched.calls().get(watched.calls().size() - 1).events();
  }
}
