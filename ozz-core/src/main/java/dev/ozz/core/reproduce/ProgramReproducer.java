package dev.ozz.core.reproduce;

import dev.ozz.core.base.Progress;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.Harm;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.search.ProgramSearch;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.program.Program;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Searches the programs of one file, stage by stage, and judges each failure at once. */
public final class ProgramReproducer implements PairSearch.Listener {
  /** These are profiled too soon for anyone to wonder. */
  private static final int FEW_PAIRS = 50;

  private final JobRunner runner;
  private final TriageQueue triage;
  private final SearchLimits limits;
  private final Progress progress;
  private final List<ProgramSearch> searches;
  private final Map<List<Object>, Integer> testsByPair = new HashMap<>();
  private BooleanSupplier timeIsUp = () -> false;
  private @Nullable Hint lastHint;
  private @Nullable Best best;
  private long tests;
  private boolean reached;

  /** Of the first silent failure that waits for its verdict. */
  private int silentTestsInPair;

  private int silentHintRank;

  /** The finding that answers the question, and how far the search had got when it failed. */
  private record Best(TriageQueue.Result result, long tests, int testsInPair, int hintRank) {
    Verdict verdict() {
      return result.finding().verdict();
    }

    Harm harm() {
      return result.finding().harm();
    }

    boolean yieldsTo(Finding other) {
      return other.verdict() == Verdict.REORDERING
          && (verdict() != Verdict.REORDERING || other.harm().exceeds(harm()));
    }
  }

  public ProgramReproducer(
      List<Program> programs,
      JobRunner runner,
      TriageQueue triage,
      boolean silentBugs,
      SearchLimits limits,
      Progress progress) {
    this.runner = runner;
    this.triage = triage;
    this.limits = limits;
    this.progress = progress;
    PairSearch pairs = new PairSearch(runner, silentBugs, this);
    this.searches =
        programs.stream()
            .map(
                program ->
                    new ProgramSearch(
                        TestProgram.of(program),
                        pairs,
                        pair -> true,
                        limits.focus(),
                        stage ->
                            stage != ProgramSearch.Stage.INTERLEAVED
                                || limits.all()
                                || best == null))
            .toList();
  }

  /** The search whose turn it is. */
  private Optional<ProgramSearch> next() {
    return searches.stream()
        .filter(search -> !search.isComplete())
        .min(Comparator.comparing(ProgramSearch::stage));
  }

  private long planned() {
    return searches.stream().mapToLong(ProgramSearch::planned).sum();
  }

  private int rankOf(CallPair pair, Hint hint) {
    return searches.stream().mapToInt(search -> search.rankOf(pair, hint)).max().orElse(0);
  }

  private static List<Object> keyOf(CallPair pair) {
    return List.of(pair.program().text(), pair.threads());
  }

  public Reproduction run() {
    boolean timedOut;
    try {
      runner.boot();
      timeIsUp = limits.startClock();
      judgeWaiting(0, 0);
      while (next().map(ProgramSearch::step).orElse(false)) {
        judgeWaiting(silentTestsInPair, silentHintRank);
      }
      timedOut = timeIsUp.getAsBoolean() && !(next().isEmpty() && tests >= planned());
    } finally {
      triage.noteUnjudged();
    }
    if (timedOut) {
      progress.note("--time ran out after %d of %d tests".formatted(tests, planned()));
    }
    if (best == null) {
      Reproduction.Outcome quiet =
          reached ? Reproduction.Outcome.NOT_REPRODUCED : Reproduction.Outcome.NOT_REACHED;
      return new Reproduction(
          timedOut ? Reproduction.Outcome.TIMED_OUT : quiet,
          1,
          0,
          tests,
          0,
          0,
          triage.findings(),
          List.of());
    }
    Finding.Replays replays = best.result().finding().replays();
    return new Reproduction(
        Reproduction.Outcome.REPRODUCED,
        replays.runs(),
        replays.hits(),
        limits.all() ? tests : best.tests(),
        best.testsInPair(),
        best.hintRank(),
        Stream.concat(Stream.of(best.result().folder()), triage.findings().stream())
            .distinct()
            .toList(),
        List.of());
  }

  @Override
  public long tests() {
    return tests;
  }

  @Override
  public void profiling(int pair, int pairs) {
    if (pairs > FEW_PAIRS) {
      progress.step("Profiling pairs", pair, pairs);
    }
  }

  @Override
  public void tested(CallPair pair, Hint hint, JobResult result) {
    testsByPair.merge(keyOf(pair), 1, Integer::sum);
    reached |= result.test().pointsFired() > 0;
    lastHint = hint;
    progress.step("Trying hints", ++tests, planned());
  }

  @Override
  public void truncated() {
    progress.note("warning: only the start of a very long call is searched. Give it less to do");
  }

  @Override
  public void failed(Failure failure) {
    triage.add(failure, runner);
    Scenario scenario = failure.scenario();
    if (scenario == null || !scenario.reorders() || lastHint == null) {
      judgeWaiting(0, 0);
      return;
    }
    CallPair pair = scenario.pair();
    int testsInPair = testsByPair.getOrDefault(keyOf(pair), 0);
    if (failure.silent() == null) {
      judgeWaiting(testsInPair, rankOf(pair, lastHint));
    } else if (silentTestsInPair == 0) {
      // It waits for the end of this step, in which the same barrier may yet cause a crash.
      silentTestsInPair = testsInPair;
      silentHintRank = rankOf(pair, lastHint);
    }
  }

  @Override
  public boolean isOver() {
    boolean answered =
        best != null
            && ((best.verdict() == Verdict.REORDERING && best.harm() != Harm.DOUBTFUL)
                || best.result().failure().scenario() == null);
    return (answered && !limits.all()) || timeIsUp.getAsBoolean();
  }

  /**
   * The most harmful missing barrier is the answer, or else the first verdict that is not flaky.
   */
  private void judgeWaiting(int testsInPair, int hintRank) {
    int known = triage.results().size();
    triage.judgeAll(runner);
    silentTestsInPair = 0;
    silentHintRank = 0;
    for (TriageQueue.Result result : triage.results().stream().skip(known).toList()) {
      Verdict verdict = result.finding().verdict();
      if (best == null ? verdict != Verdict.FLAKY : best.yieldsTo(result.finding())) {
        best = new Best(result, tests, testsInPair, hintRank);
      }
    }
  }
}
