package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.TestThread;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.ProfiledRun;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.program.Program;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Looks through profiled runs for threads that talk to each other. */
final class PairFinder {
  private static final double SHARE_OF_TIMERS = 0.01;

  private final InOrderRuns runs;
  private final FocusMap focusMap;
  private final PairQueue pairs;
  private final AimedPairs aimed;
  private final WakeUpPairs wakeUps;
  private final ProgramJoins joins;
  private final boolean everyLine;
  private final long start = System.nanoTime();
  private long timerNanos;

  /** {@code everyLine} says that every run must show the lines that only touch the stack. */
  PairFinder(
      InOrderRuns runs,
      FocusMap focusMap,
      PairQueue pairs,
      AimedPairs aimed,
      WakeUpPairs wakeUps,
      ProgramJoins joins,
      boolean everyLine) {
    this.runs = runs;
    this.focusMap = focusMap;
    this.pairs = pairs;
    this.aimed = aimed;
    this.wakeUps = wakeUps;
    this.joins = joins;
    this.everyLine = everyLine;
  }

  /** What a run must collect to be of use here, and {@code more}. */
  Job.Option[] options(Job.Option... more) {
    return everyLine ? optionsOfCorpus(more) : with(more, Job.Option.PROFILE);
  }

  /** The corpus has every edge, so its runs must show every line that has run. */
  Job.Option[] optionsOfCorpus(Job.Option... more) {
    return with(more, Job.Option.PROFILE, Job.Option.OWN_STACK);
  }

  private static Job.Option[] with(Job.Option[] more, Job.Option... own) {
    return Stream.concat(Stream.of(own), Stream.of(more)).toArray(Job.Option[]::new);
  }

  /** Queues the pairs of a run, and says whether the run reached a narrow focus. */
  boolean offerPairs(InOrderRuns.Run run) {
    return offerPairs(run, false);
  }

  /** The same for a program that joins the corpus. */
  boolean offerPairsOfCorpus(InOrderRuns.Run run) {
    return offerPairs(run, true);
  }

  /** {@code run} is a profiled run that starts with this corpus program. */
  void noteForJoins(Program program, InOrderRuns.Run run) {
    joins.add(program, run);
  }

  /** Runs two corpus programs as one, and queues the pair of their last calls. */
  Optional<InOrderRuns.Run> offerJoined() {
    Optional<InOrderRuns.Run> joined =
        joins
            .next()
            .flatMap(
                program -> runs.run(program, options(Job.Option.COVERAGE, Job.Option.HURRIED)));
    joined.ifPresent(
        run -> offerPairs(run, false, one -> one.first().call() >= run.program().size() - 2));
    return joined;
  }

  private boolean offerPairs(InOrderRuns.Run run, boolean ofCorpus) {
    boolean inFocus = offerPairs(run, ofCorpus, candidate -> true);
    if (ofCorpus && !run.hurried() && run.result().deferred().missedTimer() && hasTimeForTimers()) {
      long began = System.nanoTime();
      inFocus |=
          runs.run(run.program(), optionsOfCorpus(Job.Option.PROMPT_TIMERS))
              .map(again -> offerPairs(again, ofCorpus, ProfiledRun.Candidate::isDeferred))
              .orElse(false);
      timerNanos += System.nanoTime() - began;
    }
    return inFocus;
  }

  /** Most far timers are the kernel's housekeeping, and a run that reaches one is slow. */
  private boolean hasTimeForTimers() {
    return focusMap.focus().isNarrow()
        || timerNanos <= (System.nanoTime() - start) * SHARE_OF_TIMERS;
  }

  private boolean offerPairs(
      InOrderRuns.Run run, boolean ofCorpus, Predicate<ProfiledRun.Candidate> wanted) {
    ProfiledRun profiled = run.profiled();
    Set<TestThread> inFocus = new HashSet<>();
    for (ProfiledRun.Seen seen : profiled.threads()) {
      if (focusMap.profiled(run.syscall(seen.thread().call()), seen.trace())) {
        inFocus.add(seen.thread());
      }
    }
    List<ProfiledRun.Candidate> candidates = profiled.candidates().stream().filter(wanted).toList();
    for (ProfiledRun.Candidate candidate : candidates) {
      if (!focusMap.focus().isNarrow()
          || inFocus.contains(candidate.first())
          || inFocus.contains(candidate.second())) {
        offer(run, candidate, () -> profiled.pairOf(candidate), ofCorpus);
      }
    }
    aimed.offer(run, profiled, candidates);
    return !inFocus.isEmpty();
  }

  private void offer(
      InOrderRuns.Run run,
      ProfiledRun.Candidate candidate,
      Supplier<CallPair> pair,
      boolean ofCorpus) {
    Trace first = candidate.trace0();
    Trace second = candidate.trace1();
    int call = candidate.first().call();
    if (candidate.second().call() == call + 1
        && !candidate.first().isDeferred()
        && run.result().call(call).status() == CallResult.Status.BLOCKED) {
      wakeUps.offer(pair, first, second);
    }
    pairs.offer(run.program(), run.cost(), pair, first, second, ofCorpus);
  }
}
