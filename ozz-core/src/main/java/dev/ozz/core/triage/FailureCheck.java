package dev.ozz.core.triage;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.oracle.Outcomes;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Asks a guest about one crash. No other counts, so that triage cannot drift to another bug. */
final class FailureCheck {
  private final JobRunner runner;
  private final Failure failure;
  private final List<BarrierOverride> inserted;
  private final Set<String> titles;

  FailureCheck(JobRunner runner, Failure failure) {
    this(runner, failure, List.of(), new LinkedHashSet<>(List.of(failure.crash().title())));
  }

  private FailureCheck(
      JobRunner runner, Failure failure, List<BarrierOverride> inserted, Set<String> titles) {
    this.runner = runner;
    this.failure = failure;
    this.inserted = inserted;
    this.titles = titles;
  }

  /** Asks the same of a kernel with one more barrier. */
  FailureCheck inserting(BarrierOverride barrier) {
    List<BarrierOverride> all = Stream.concat(inserted.stream(), Stream.of(barrier)).toList();
    return new FailureCheck(runner, failure, all, titles);
  }

  JobRunner runner() {
    return runner;
  }

  /** The titles under which the crash has appeared. */
  List<String> titles() {
    return List.copyOf(titles);
  }

  boolean crashes(Job job) {
    return first(List.of(job), Function.identity()).isPresent();
  }

  /** Whether the job crashes without the help of any state that earlier jobs left behind. */
  boolean crashesByItself(Job job) {
    boolean wasClean = runner.isClean();
    // The first crash cleans the guest, so a job that survives costs no boot.
    return crashes(job) && (wasClean || crashes(job));
  }

  /** The first of the choices that gives the crash. */
  <T> Optional<T> first(List<T> choices, Function<T, Job> job) {
    List<Job> jobs = choices.stream().map(job).map(one -> one.overriding(inserted)).toList();
    return runner.firstHit(jobs, this::detect).map(hit -> choices.get(hit.index()));
  }

  List<JobRunner.Hit> replay(Job job, int runs) {
    return runner.replay(Outcomes.patient(job, failure.silent()), runs, this::detect);
  }

  private Optional<Crash> detect(JobResult result) {
    SilentBug silent = failure.silent();
    if (silent != null) {
      return Optional.of(failure.crash()).filter(crash -> Outcomes.shows(result, silent));
    }
    Optional<Crash> same = runner.crashIn(result).filter(failure.crash()::isSameAs);
    same.ifPresent(crash -> titles.add(crash.title()));
    return same;
  }
}
