package dev.ozz.core.triage;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.trial.Bench;
import dev.ozz.core.vm.Job;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Asks a guest about one crash. No other counts, so that triage cannot drift to another bug. */
final class Probe {
  private final Bench bench;
  private final Crash crash;
  private final Set<String> titles = new LinkedHashSet<>();

  Probe(Bench bench, Crash crash) {
    this.bench = bench;
    this.crash = crash;
    titles.add(crash.title());
  }

  Bench bench() {
    return bench;
  }

  /** The titles under which the crash has appeared. */
  List<String> titles() {
    return List.copyOf(titles);
  }

  boolean crashes(Job job) {
    return crashesAny(List.of(job));
  }

  boolean crashesAny(List<Job> jobs) {
    return bench.firstHit(jobs, this::matches).isPresent();
  }

  /** The first of the choices that gives the crash. */
  <T> Optional<T> first(List<T> choices, Function<T, Job> job) {
    List<Job> jobs = choices.stream().map(job).toList();
    return bench.firstHit(jobs, this::matches).map(hit -> choices.get(hit.index()));
  }

  List<Bench.Hit> replay(Job job, int runs) {
    return bench.replay(job, runs, this::matches);
  }

  private boolean matches(Crash other) {
    if (!crash.isSameAs(other)) {
      return false;
    }
    titles.add(other.title());
    return true;
  }
}
