package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Trace;
import dev.ozz.core.trial.CallPair;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Looks through a run for what is new: edges, and calls that talk to each other. */
final class Scout {
  private final Shared shared;

  Scout(Shared shared) {
    this.shared = shared;
  }

  List<Discoveries.Discovery> claimEdges(InOrderRuns.Run run) {
    List<Discoveries.Discovery> found = new ArrayList<>();
    for (int call = 0; call < run.program().size(); call++) {
      IntSet fresh = shared.coverage().claim(run.edges(call));
      if (!fresh.isEmpty()) {
        found.add(new Discoveries.Discovery(run.program(), call, fresh));
      }
    }
    return found;
  }

  /** Queues the pairs of a profiled run, and says whether the run reached the focus. */
  boolean offerPairs(InOrderRuns.Run run) {
    List<Trace> traces = IntStream.range(0, run.program().size()).mapToObj(run::trace).toList();
    List<Boolean> inFocus = traces.stream().map(shared.focus()::isReachedBy).toList();
    for (int second = 1; second < traces.size(); second++) {
      for (int first = 0; first < second; first++) {
        if (inFocus.get(first) || inFocus.get(second)) {
          offer(run, first, second, traces.get(first).communicationWith(traces.get(second)));
        }
      }
    }
    return shared.focus().isNarrow() && inFocus.contains(true);
  }

  private void offer(InOrderRuns.Run run, int first, int second, LongSet communication) {
    Supplier<CallPair> pair =
        () -> CallPair.of(run.executable(), first, second, run.result().slots());
    shared.pairs().offer(run.program(), pair, communication);
  }
}
