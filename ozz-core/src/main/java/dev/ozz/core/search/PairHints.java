package dev.ozz.core.search;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Moves;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.exec.Executable;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A pair of calls with its ranked hints. */
public record PairHints(CallPair pair, List<Hint> hints) {
  private static final Comparator<PairHints> RANK =
      Comparator.comparing((PairHints one) -> one.pair.passesResources())
          .thenComparing(one -> one.hints.get(0).prospect());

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
      Executable program, Map<Integer, Long> slots, JobRunner runner, CrashListener listener) {
    List<PairHints> all = new ArrayList<>();
    for (CallPair pair : CallPair.all(program, slots)) {
      List<Hint> hints =
          Hints.rank(pair.profile(runner, (plan, crash) -> listener.crashed(pair, plan, crash)));
      if (!hints.isEmpty()) {
        all.add(new PairHints(pair, hints));
      }
    }
    all.sort(RANK);
    return all;
  }

  /**
   * The pairs of a program that share per-CPU data, once for each place at which a thread could be
   * moved, with the hints that only the move makes possible.
   *
   * @param inOrder a sequential run with profiles
   */
  public static List<PairHints> withMoves(
      Executable program, JobResult inOrder, JobRunner runner, CrashListener listener) {
    List<Trace> traces = inOrder.calls().stream().map(call -> new Trace(call.events())).toList();
    List<PairHints> all = new ArrayList<>();
    for (CallPair pair : CallPair.all(program, inOrder.slots())) {
      LongSet onOneCpu = Moves.sharedOnOneCpu(traces.get(pair.first()), traces.get(pair.second()));
      if (onOneCpu.isEmpty() || pair.passesResources()) {
        continue;
      }
      List<PairProfile> profiles = pair.profile(runner);
      LongSet known = keys(Hints.rank(profiles).stream());
      for (Plan.Point move : Moves.of(profiles, onOneCpu)) {
        CallPair moved = pair.moving(move);
        List<Hint> hints =
            Hints.rank(moved.profile(runner, (plan, crash) -> listener.crashed(moved, plan, crash)))
                .stream()
                .filter(hint -> !known.containsAll(keys(Stream.of(hint))))
                .toList();
        if (!hints.isEmpty()) {
          all.add(new PairHints(moved, hints));
        }
      }
    }
    all.sort(RANK);
    return all;
  }

  private static LongSet keys(Stream<Hint> hints) {
    return LongOpenHashSet.toSet(hints.flatMapToLong(Hint::keys));
  }

  public List<Job> jobs() {
    return pair.jobs(hints.stream().map(Hint::plan).toList());
  }
}
