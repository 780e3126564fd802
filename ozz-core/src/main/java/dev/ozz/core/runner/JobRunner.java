package dev.ozz.core.runner;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.crash.CrashParser;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.Sampler;
import dev.ozz.syzlang.exec.Executable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One guest, and the ways in which the search runs jobs on it. One thread uses it at a time. */
public final class JobRunner implements AutoCloseable {
  /** Enough to hide the round trip, and few enough to stop soon when asked. */
  public static final int BATCH = 32;

  private final Guest guest;
  private final SiteTable sites;
  private final CrashParser parser;
  private final BooleanSupplier cancelled;
  private final GuestState state;
  private final @Nullable List<BarrierOverride> dropped;

  /** What all the runners of one guest know of it. */
  private static final class GuestState {
    private boolean used;
  }

  /** A job of a list that crashed the guest. */
  public record Hit(int index, JobResult result, Crash crash) {}

  public JobRunner(Guest guest, SiteTable sites, BooleanSupplier cancelled) {
    this(guest, sites, cancelled, new GuestState(), null);
  }

  private JobRunner(
      Guest guest,
      SiteTable sites,
      BooleanSupplier cancelled,
      GuestState state,
      @Nullable List<BarrierOverride> dropped) {
    this.guest = guest;
    this.sites = sites;
    this.parser = new CrashParser(sites::find);
    this.cancelled = cancelled;
    this.state = state;
    this.dropped = dropped;
  }

  /** The same guest, as if it had been started with exactly these barriers dropped. */
  public JobRunner dropping(List<BarrierOverride> barriers) {
    return new JobRunner(guest, sites, cancelled, state, barriers);
  }

  /** Another guest, whose work is cancelled together with this one's. */
  public JobRunner on(Guest other, SiteTable sites) {
    return new JobRunner(other, sites, cancelled);
  }

  /** The results up to and including the first crash, of at most one batch of the jobs. */
  public List<JobResult> runSome(List<Job> jobs) {
    return runSome(jobs, Sampler.NONE);
  }

  public List<JobResult> runSome(List<Job> jobs, Sampler sampler) {
    if (Thread.currentThread().isInterrupted()) {
      throw OzzException.interrupted(new InterruptedException());
    }
    if (cancelled.getAsBoolean()) {
      throw new Cancelled();
    }
    List<JobResult> results =
        guest.run(jobs.stream().limit(BATCH).map(this::withDropped).toList(), sampler);
    state.used = results.get(results.size() - 1).survived();
    return results;
  }

  private Job withDropped(Job job) {
    return dropped == null
        ? job
        : job.overriding(Stream.concat(dropped.stream(), job.overrides().stream()).toList())
            .with(Job.Option.ONLY_OWN_OVERRIDES);
  }

  /** A result for each job, whether or not some crash. */
  public List<JobResult> runAll(List<Job> jobs) {
    List<JobResult> results = new ArrayList<>();
    while (results.size() < jobs.size()) {
      results.addAll(runSome(jobs.subList(results.size(), jobs.size())));
    }
    return results;
  }

  /** Waits until the guest is up, so that its boot is not timed as part of other work. */
  public void boot() {
    run(Job.sequential(new Executable(List.of(), 0)));
  }

  public JobResult run(Job job) {
    return runSome(List.of(job)).get(0);
  }

  /** {@code first}, unless it was disturbed. Then its job runs up to {@code repeats} more times. */
  public JobResult undisturbed(Job job, JobResult first, int repeats) {
    JobResult result = first;
    for (int i = 0; i < repeats && result.survived() && result.test().disturbed(); i++) {
      result = run(job);
    }
    return result;
  }

  public SiteTable sites() {
    return sites;
  }

  public Crash crashOf(JobResult result) {
    return parser.parse(result);
  }

  public Optional<Crash> crashIn(JobResult result) {
    return result.survived() ? Optional.empty() : Optional.of(crashOf(result));
  }

  /** Runs the jobs until {@code wanted} finds something in one, and goes on past other crashes. */
  public Optional<Hit> firstHit(List<Job> jobs, Function<JobResult, Optional<Crash>> wanted) {
    int next = 0;
    while (next < jobs.size()) {
      for (JobResult result : runSome(jobs.subList(next, jobs.size()))) {
        Optional<Crash> crash = wanted.apply(result);
        if (crash.isPresent()) {
          return Optional.of(new Hit(next, result, crash.get()));
        }
        next++;
      }
    }
    return Optional.empty();
  }

  /** Runs a job {@code runs} times, each from a clean guest, and returns the hits. */
  public List<Hit> replay(Job job, int runs, Function<JobResult, Optional<Crash>> wanted) {
    List<Hit> hits = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      clean();
      firstHit(List.of(job), wanted).ifPresent(hits::add);
    }
    return hits;
  }

  /** Whether no job has run since the last boot, crash or {@link #clean}. */
  public boolean isClean() {
    return !state.used;
  }

  /** Forgets what earlier jobs did. A guest that has just crashed or booted is clean already. */
  public void clean() {
    if (state.used) {
      guest.reset();
      state.used = false;
    }
  }

  @Override
  public void close() {
    guest.close();
  }
}
