package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Trace;
import dev.ozz.core.pair.CallPair;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/** Looks through a run for calls that talk to each other in a new way. */
final class PairFinder {
  private final Shared shared;

  PairFinder(Shared shared) {
    this.shared = shared;
  }

  /** Queues the pairs of a profiled run, and says whether the run reached a narrow focus. */
  boolean offerPairs(InOrderRuns.Run run) {
    boolean everywhere = !shared.settings().focus().isNarrow();
    List<Trace> traces = new ArrayList<>();
    BitSet inFocus = new BitSet();
    for (int second = 0; second < run.program().size(); second++) {
      Trace trace = run.trace(second);
      traces.add(trace);
      shared.marks().add(trace.events());
      inFocus.set(second, shared.focusMap().profiled(run.syscall(second), trace));
      for (int first = 0; first < second; first++) {
        if (everywhere || inFocus.get(first) || inFocus.get(second)) {
          offer(run, first, second, traces);
        }
      }
    }
    return !inFocus.isEmpty();
  }

  private void offer(InOrderRuns.Run run, int first, int second, List<Trace> traces) {
    Supplier<CallPair> pair =
        () -> CallPair.of(run.executable(), first, second, run.result().slots());
    shared.pairs().offer(run.program(), pair, traces.get(first), traces.get(second));
  }
}
