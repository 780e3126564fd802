package dev.ozz.core.triage;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Schedules;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.oracle.InOrderOutcomes;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.Harm;
import dev.ozz.core.report.SavedTest;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.Focus;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.search.ProgramSearch;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks for a saved finding's failure again, on its own kernel or another. */
public final class FindingSearch implements PairSearch.Listener {
  private final Finding finding;
  private final TestProgram program;
  private final @Nullable Scenario saved;
  private final JobRunner runner;
  private final Consumer<Failure> others;
  private final BooleanSupplier mustStop;
  private final PairSearch search;
  private List<PairProfile> profiles = List.of();
  private @Nullable Scenario failing;
  private long tests;
  private long testsInPair;

  /** {@code others} gets every crash that is not the finding's. */
  public FindingSearch(
      FullFinding full, JobRunner runner, Consumer<Failure> others, BooleanSupplier mustStop) {
    this.finding = full.finding();
    this.program = full.compiled();
    SavedTest test = finding.test();
    this.saved = test == null ? null : test.scenarioOf(program);
    this.runner = runner;
    this.others = others;
    this.mustStop = mustStop;
    this.search = new PairSearch(runner, finding.silent() != null, this);
  }

  /** In how many of {@code runs} from a clean guest the saved test fails as it did. */
  public int replaySaved(int runs) {
    return replay(saved, runs);
  }

  /** The same for another test of the program, or for the program in order. */
  public int replay(@Nullable Scenario scenario, int runs) {
    Supplier<Optional<Failure>> once = scenario == null ? runsInOrder() : runsOf(scenario);
    int hits = 0;
    for (int run = 0; run < runs && !mustStop.getAsBoolean(); run++) {
      runner.clean();
      Optional<Failure> failure = once.get();
      if (failure.filter(this::isSame).isPresent()) {
        hits++;
      } else {
        failure.ifPresent(this::passOn);
      }
    }
    return hits;
  }

  /** Once a way of running in order has crashed, the later runs keep to it. */
  private Supplier<Optional<Failure>> runsInOrder() {
    List<Job> ways = new ArrayList<>(Job.sequentialWays(program.executable()));
    return () -> {
      Optional<JobRunner.Hit> hit = runner.firstHit(ways, runner::crashIn);
      hit.ifPresent(one -> ways.retainAll(List.of(ways.get(one.index()))));
      return hit.map(one -> Failure.inOrder(one.crash(), program, tests));
    };
  }

  /** The runs share what the in-order schedules have given. */
  private Supplier<Optional<Failure>> runsOf(Scenario scenario) {
    Job job = scenario.job();
    InOrderOutcomes inOrder =
        new InOrderOutcomes(
            scenario.pair(),
            runner,
            (plan, crash) -> others.accept(Failure.of(crash, scenario.with(plan), tests)));
    return () -> {
      JobResult result = runner.run(job);
      count(scenario.pair());
      return result.survived() && finding.silent() != null
          ? inOrder
              .judge(scenario.plan(), job, result)
              .map(anomaly -> Failure.of(anomaly, scenario, tests))
          : runner.crashIn(result).map(crash -> Failure.of(crash, scenario, tests));
    };
  }

  /** Profiles the finding's two calls afresh, and tries all that could make them fail that way. */
  public Optional<Scenario> searchOwnPair(Focus focus) {
    if (saved != null) {
      profiles = search.profile(saved.pair());
      if (finding.verdict() == Verdict.REORDERING) {
        search.test(saved.pair(), Hints.rank(profiles).stream().filter(focus::allows).toList());
      } else {
        search.interleave(saved.pair(), Schedules.withOneSwitch(profiles));
      }
    }
    return Optional.ofNullable(failing);
  }

  /**
   * Tries the hints of the program's other pairs, since a fix may close only one way to a crash.
   */
  public Optional<Scenario> searchOtherPairs(Focus focus) {
    if (finding.verdict() == Verdict.REORDERING) {
      new ProgramSearch(
              program,
              search,
              pair -> !isOwn(pair),
              focus,
              stage -> stage != ProgramSearch.Stage.INTERLEAVED)
          .run();
    }
    return Optional.ofNullable(failing);
  }

  /** Those of the finding's own pair, once it has been searched. */
  public List<PairProfile> profiles() {
    return profiles;
  }

  public long testsInPair() {
    return testsInPair;
  }

  @Override
  public long tests() {
    return tests;
  }

  @Override
  public void tested(CallPair pair, Hint hint, JobResult result) {
    count(pair);
  }

  @Override
  public void failed(Failure failure) {
    if (isSame(failure) && failure.scenario() != null) {
      failing = failing == null ? failure.scenario() : failing;
    } else {
      passOn(failure);
    }
  }

  /** A result that is only unusual says nothing on whether the finding is fixed. */
  private void passOn(Failure other) {
    if (other.harm() != Harm.DOUBTFUL) {
      others.accept(other);
    }
  }

  @Override
  public boolean isOver() {
    return failing != null || mustStop.getAsBoolean();
  }

  private void count(CallPair pair) {
    tests++;
    testsInPair += isOwn(pair) ? 1 : 0;
  }

  private boolean isOwn(CallPair pair) {
    return saved != null && pair.threads().equals(saved.pair().threads());
  }

  /** What was saved as only unusual may show as worse. */
  private boolean isSame(Failure failure) {
    SilentBug wanted = finding.silent();
    SilentBug seen = failure.silent();
    if (wanted == null || seen == null) {
      return failure.crash().signature().equals(finding.signature());
    }
    return seen.call() == wanted.call()
        && (seen.symptom() == wanted.symptom() || finding.harm() == Harm.DOUBTFUL);
  }
}
