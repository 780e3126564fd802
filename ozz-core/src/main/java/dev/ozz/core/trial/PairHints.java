package dev.ozz.core.trial;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.exec.Executable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A pair of calls with its ranked hints. */
public record PairHints(CallPair pair, List<Hint> hints) {
  private static final Comparator<PairHints> RANK =
      Comparator.comparing((PairHints one) -> one.pair.passesResources())
          .thenComparing(one -> -one.hints.get(0).reordered().size());

  /** Told of a crash while a pair is profiled. */
  public interface CrashListener {
    void crashed(CallPair pair, Plan plan, Crash crash);
  }

  /**
   * Profiles every pair of a program, and returns those that have hints, best first.
   *
   * @param slots what a sequential run filled in
   */
  public static List<PairHints> ofProgram(
      Executable program, Map<Integer, Long> slots, Bench bench, CrashListener listener) {
    List<PairHints> all = new ArrayList<>();
    for (CallPair pair : CallPair.all(program, slots)) {
      List<Hint> hints =
          Hints.rank(pair.profile(bench, (plan, crash) -> listener.crashed(pair, plan, crash)));
      if (!hints.isEmpty()) {
        all.add(new PairHints(pair, hints));
      }
    }
    all.sort(RANK);
    return all;
  }

  public List<Job> jobs() {
    return pair.jobs(hints.stream().map(Hint::plan).toList());
  }
}
