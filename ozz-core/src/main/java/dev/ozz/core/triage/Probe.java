package dev.ozz.core.triage;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.trial.Bench;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Asks a guest about one crash. No other counts, so that triage cannot drift to another bug. */
final class Probe {
  private final Bench bench;
  private final Incident incident;
  private final List<BarrierOverride> inserted;
  private final Set<String> titles;

  Probe(Bench bench, Incident incident) {
    this(bench, incident, List.of(), new LinkedHashSet<>(List.of(incident.crash().title())));
  }

  private Probe(
      Bench bench, Incident incident, List<BarrierOverride> inserted, Set<String> titles) {
    this.bench = bench;
    this.incident = incident;
    this.inserted = inserted;
    this.titles = titles;
  }

  /** Asks the same of a kernel with one more barrier. */
  Probe inserting(BarrierOverride barrier) {
    List<BarrierOverride> all = Stream.concat(inserted.stream(), Stream.of(barrier)).toList();
    return new Probe(bench, incident, all, titles);
  }

  Bench bench() {
    return bench;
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
    boolean wasClean = bench.isClean();
    // The first crash cleans the guest, so a job that survives costs no boot.
    return crashes(job) && (wasClean || crashes(job));
  }

  /** The first of the choices that gives the crash. */
  <T> Optional<T> first(List<T> choices, Function<T, Job> job) {
    List<Job> jobs = choices.stream().map(job).map(one -> one.overriding(inserted)).toList();
    return bench.firstHit(jobs, this::detect).map(hit -> choices.get(hit.index()));
  }

  List<Bench.Hit> replay(Job job, int runs) {
    return bench.replay(Outcomes.patient(job, incident.silent()), runs, this::detect);
  }

  private Optional<Crash> detect(JobResult result) {
    SilentBug silent = incident.silent();
    if (silent != null) {
      return Optional.of(incident.crash()).filter(crash -> Outcomes.shows(result, silent));
    }
    Optional<Crash> same = bench.crashIn(result).filter(incident.crash()::isSameAs);
    same.ifPresent(crash -> titles.add(crash.title()));
    return same;
  }
}
