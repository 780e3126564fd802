package dev.ozz.core.triage;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.oracle.UsualOutcomes;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.TestReport;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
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

  FailureCheck(JobRunner runner, Failure failure, Consumer<Failure> others) {
    this(runner, failure, others, List.of(), new LinkedHashSet<>(List.of(failure.crash().title())));
  }

  private FailureCheck(
      JobRunner runner,
      Failure failure,
      Consumer<Failure> others,
      List<BarrierOverride> inserted,
      Set<String> titles) {
    this.runner = runner;
    this.failure = failure;
    this.others = others;
    this.inserted = inserted;
    this.titles = titles;
  }

  /** Asks the same of a kernel with one more barrier. */
  FailureCheck inserting(BarrierOverride barrier) {
    List<BarrierOverride> all = Stream.concat(inserted.stream(), Stream.of(barrier)).toList();
    return new FailureCheck(runner, failure, others, all, titles);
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

  /** Whether the program fails when it runs in order. */
  boolean fails(TestProgram program) {
    return shows(runner.run(Job.sequential(program.executable())), program, null).isPresent();
  }

  boolean fails(Scenario scenario) {
    return first(List.of(scenario), Function.identity()).isPresent();
  }

  /** What happened in a test, up to its end or its crash. */
  TestReport reportOf(Scenario scenario) {
    JobResult result = runner.run(scenario.job().overriding(inserted));
    runner.crashIn(result).ifPresent(crash -> isSame(crash, scenario.program(), scenario));
    return result.test();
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
    Job job = scenario == null ? Job.sequential(program.executable()) : scenario.job();
    return runner.replay(
        UsualOutcomes.patient(job.with(Job.Option.STACKS), failure.silent()),
        runs,
        result -> shows(result, program, scenario));
  }

  private Optional<Crash> shows(
      JobResult result, TestProgram program, @Nullable Scenario scenario) {
    SilentBug silent = failure.silent();
    if (silent != null && UsualOutcomes.shows(result, silent)) {
      return Optional.of(failure.crash());
    }
    return runner.crashIn(result).filter(crash -> isSame(crash, program, scenario));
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
