package dev.ozz.core.triage;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.oracle.Anomaly;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.oracle.InOrderOutcomes;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.TestReport;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks a guest about one failure. No other counts, so that triage cannot drift to another bug.
 * Those others are passed on, and get a triage of their own.
 */
final class FailureCheck {
  private final JobRunner runner;
  private final Failure failure;
  private final Consumer<Failure> others;
  private final List<BarrierOverride> inserted;
  private final Set<String> titles;
  private final Map<CallPair, InOrderOutcomes> inOrder;
  private final boolean thorough;
  private int failingWay;

  FailureCheck(JobRunner runner, Failure failure, Consumer<Failure> others) {
    this(
        runner,
        failure,
        others,
        List.of(),
        new LinkedHashSet<>(List.of(failure.crash().title())),
        new HashMap<>(),
        true);
  }

  private FailureCheck(
      JobRunner runner,
      Failure failure,
      Consumer<Failure> others,
      List<BarrierOverride> inserted,
      Set<String> titles,
      Map<CallPair, InOrderOutcomes> inOrder,
      boolean thorough) {
    this.runner = runner;
    this.failure = failure;
    this.others = others;
    this.inserted = inserted;
    this.titles = titles;
    this.inOrder = inOrder;
    this.thorough = thorough;
  }

  /** Asks the same of a kernel with one more barrier. */
  FailureCheck inserting(BarrierOverride barrier) {
    List<BarrierOverride> all = Stream.concat(inserted.stream(), Stream.of(barrier)).toList();
    return new FailureCheck(runner, failure, others, all, titles, inOrder, thorough);
  }

  /** Asks the same, but compares a silent failure only with its test's own interleaving. */
  FailureCheck quick() {
    return new FailureCheck(runner, failure, others, inserted, titles, inOrder, false);
  }

  JobRunner runner() {
    return runner;
  }

  /** The titles under which the failure has appeared. */
  List<String> titles() {
    return List.copyOf(titles);
  }

  List<PairProfile> profile(CallPair pair) {
    return pair.profile(
        runner, (plan, crash) -> isSame(crash, pair.program(), new Scenario(pair, plan)));
  }

  /** Whether the program fails in any of the ways in which it runs in order. */
  boolean fails(TestProgram program) {
    Optional<JobRunner.Hit> hit =
        runner.firstHit(
            Job.sequentialWays(program.executable()), result -> shows(result, program, null));
    failingWay = hit.map(JobRunner.Hit::index).orElse(failingWay);
    return hit.isPresent();
  }

  boolean fails(Scenario scenario) {
    return first(List.of(scenario), Function.identity()).isPresent();
  }

  /** What happened in a test, up to its end or its crash. */
  TestReport reportOf(Scenario scenario) {
    return run(scenario, scenario.job().overriding(inserted)).test();
  }

  /** What the two calls do in a test, with no barrier put in. */
  PairProfile profileOf(Scenario scenario) {
    JobResult result = run(scenario, scenario.job(Job.Option.PROFILE));
    return scenario.pair().profileIn(scenario.plan(), result);
  }

  private JobResult run(Scenario scenario, Job job) {
    JobResult result = runner.run(job);
    runner.crashIn(result).ifPresent(crash -> isSame(crash, scenario.program(), scenario));
    return result;
  }

  /** Whether a run fails without the help of any state that earlier jobs left behind. */
  boolean byItself(BooleanSupplier fails) {
    boolean wasClean = runner.isClean();
    // The first crash cleans the guest, so a job that survives costs no boot.
    return fails.getAsBoolean() && (wasClean || fails.getAsBoolean());
  }

  /** The first of the choices whose test fails. */
  <T> Optional<T> first(List<T> choices, Function<T, Scenario> test) {
    List<Scenario> scenarios = choices.stream().map(test).toList();
    List<Job> jobs = scenarios.stream().map(one -> one.job().overriding(inserted)).toList();
    Iterator<Scenario> running = scenarios.iterator();
    return runner
        .firstHit(
            jobs,
            result -> {
              Scenario scenario = running.next();
              return shows(result, scenario.program(), scenario);
            })
        .map(hit -> choices.get(hit.index()));
  }

  /** These runs give a finding its console, so KASAN is to say who allocated and freed. */
  List<JobRunner.Hit> replay(TestProgram program, @Nullable Scenario scenario, int runs) {
    Job job =
        scenario == null
            ? Job.sequentialWays(program.executable()).get(failingWay)
            : scenario.job();
    return runner.replay(
        failure.silent() == null ? job.with(Job.Option.STACKS) : job,
        runs,
        result -> shows(result, program, scenario));
  }

  /**
   * The failure in a run that gives the kernel's own timers their time, since one of those may make
   * up for a lost wake-up. Only for a failure that is no crash.
   */
  Optional<Anomaly> lastingAnomaly(Scenario scenario) {
    Job job = scenario.job(Job.Option.AWAIT_TIMERS);
    JobResult result = run(scenario, job);
    return outcomesOf(scenario.pair()).judge(scenario.plan(), job, result).filter(this::isSame);
  }

  /** What a hit of {@link #replay} showed, if it is no crash. */
  Optional<Anomaly> anomalyIn(JobRunner.Hit hit, Scenario scenario) {
    return outcomesOf(scenario.pair()).compare(hit.result());
  }

  /** An in-order schedule never shows a silent failure: it makes its outcome a usual one. */
  private Optional<Crash> shows(
      JobResult result, TestProgram program, @Nullable Scenario scenario) {
    if (failure.silent() == null || scenario == null || !result.survived()) {
      return runner.crashIn(result).filter(crash -> isSame(crash, program, scenario));
    }
    InOrderOutcomes outcomes = outcomesOf(scenario.pair());
    if (!scenario.reorders()) {
      outcomes.add(result);
      return Optional.empty();
    }
    Optional<Anomaly> suspect =
        outcomes
            .suspect(scenario.plan(), scenario.job().overriding(inserted), result)
            .filter(this::mayBeSame);
    return (thorough
            ? suspect.flatMap(one -> outcomes.confirm(result)).filter(this::isSame)
            : suspect)
        .map(Anomaly::asReport);
  }

  /** What looks torn beside a few in-order outcomes may be only unusual beside all of them. */
  private boolean mayBeSame(Anomaly suspect) {
    SilentBug silent = failure.silent();
    return isSame(suspect)
        || (silent != null
            && silent.symptom() == SilentBug.Symptom.WRONG_RESULT
            && isSame(new Anomaly(silent, suspect.callName(), suspect.onlyNumbers())));
  }

  private InOrderOutcomes outcomesOf(CallPair pair) {
    return inOrder.computeIfAbsent(
        pair,
        key ->
            new InOrderOutcomes(
                pair,
                runner,
                (plan, crash) -> isSame(crash, pair.program(), new Scenario(pair, plan))));
  }

  private boolean isSame(Anomaly anomaly) {
    return anomaly.asReport().isSameAs(failure.crash());
  }

  private boolean isSame(Crash crash, TestProgram program, @Nullable Scenario scenario) {
    if (crash.isSameAs(failure.crash())) {
      titles.add(crash.title());
      return true;
    }
    others.accept(new Failure(crash, program, scenario, null, failure.tests(), failure.dropped()));
    return false;
  }
}
