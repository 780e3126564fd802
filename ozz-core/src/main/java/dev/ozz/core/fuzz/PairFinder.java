package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Trace;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Job;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Looks through profiled runs for calls that talk to each other. */
final class PairFinder {
  private final FocusMap focusMap;
  private final PairQueue pairs;
  private final AimedPairs aimed;
  private final WakeUpPairs wakeUps;
  private final boolean everyLine;

  /** {@code everyLine} says that a line must be seen to run even if it only touches the stack. */
  PairFinder(
      FocusMap focusMap,
      PairQueue pairs,
      AimedPairs aimed,
      WakeUpPairs wakeUps,
      boolean everyLine) {
    this.focusMap = focusMap;
    this.pairs = pairs;
    this.aimed = aimed;
    this.wakeUps = wakeUps;
    this.everyLine = everyLine;
  }

  /** What a run must collect to be of use here, and {@code more}. */
  Job.Option[] options(Job.Option... more) {
    Stream<Job.Option> own =
        everyLine
            ? Stream.of(Job.Option.PROFILE, Job.Option.OWN_STACK)
            : Stream.of(Job.Option.PROFILE);
    return Stream.concat(own, Stream.of(more)).toArray(Job.Option[]::new);
  }

  /** Queues the pairs of a run, and says whether the run reached a narrow focus. */
  boolean offerPairs(InOrderRuns.Run run) {
    return offerPairs(run, false);
  }

  /** The same for a program that joins the corpus. */
  boolean offerPairsOfCorpus(InOrderRuns.Run run) {
    return offerPairs(run, true);
  }

  private boolean offerPairs(InOrderRuns.Run run, boolean ofCorpus) {
    boolean everywhere = !focusMap.focus().isNarrow();
    List<Trace> traces = new ArrayList<>();
    BitSet inFocus = new BitSet();
    for (int second = 0; second < run.program().size(); second++) {
      Trace trace = run.trace(second);
      traces.add(trace);
      inFocus.set(second, focusMap.profiled(run.syscall(second), trace));
      for (int first = 0; first < second; first++) {
        if (everywhere || inFocus.get(first) || inFocus.get(second)) {
          offer(run, first, second, traces, ofCorpus);
        }
      }
    }
    aimed.offer(run, traces);
    return !inFocus.isEmpty();
  }

  private void offer(
      InOrderRuns.Run run, int first, int second, List<Trace> traces, boolean ofCorpus) {
    Supplier<CallPair> pair = () -> run.pair(first, second);
    if (second == first + 1
        && run.result().calls().get(first).status() == CallResult.Status.BLOCKED) {
      wakeUps.offer(pair, traces.get(first), traces.get(second));
    }
    if (ofCorpus) {
      pairs.reopen(traces.get(first), traces.get(second));
    }
    pairs.offer(run.program(), pair, traces.get(first), traces.get(second));
    if (ofCorpus) {
      pairs.offerAgain(run.program(), pair, traces.get(first), traces.get(second));
    }
  }
}
