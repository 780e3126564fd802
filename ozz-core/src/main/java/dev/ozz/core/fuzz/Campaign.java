package dev.ozz.core.fuzz;

import dev.ozz.core.base.Progress;
import dev.ozz.core.journal.Journal;
import dev.ozz.core.runner.Cancelled;
import dev.ozz.core.runner.GuestThreads;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.target.Subject;
import dev.ozz.core.triage.ProgramHistory;
import dev.ozz.core.triage.Triage;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fuzzes one kernel on all its guests, with a thread for each. */
public final class Campaign {
  private static final Logger LOG = LoggerFactory.getLogger(Campaign.class);

  private final Subject subject;
  private final CampaignSettings settings;

  private final Progress progress;
  private final Shared shared;
  private final Journal journal;
  private final WorkdirSync exchange;
  private final long start = System.nanoTime();

  public Campaign(Subject subject, CampaignSettings settings, Workdir workdir, Progress progress) {
    this.subject = subject;

    this.settings = settings;

    this.progress = progress;
    workdir.create();
    this.shared =
        Shared.of(
            settings,
            new Corpus(workdir.corpus()),
            new ExercisedReorderings(workdir.exercised(subject.recipe())),
            new TriageQueue(
                new Triage(subject, Triage.DEFAULT_RUNS), settings.wanted(), workdir, progress));
    this.journal = Journal.of(subject, workdir, shared.marks());
    this.exchange = new WorkdirSync(shared, workdir, progress);
    exchange.resume();
  }

  /** Runs until time is up, or until the thread is interrupted. No guest outlives it. */
  public void run(Consumer<CampaignStats> watcher) {
    try {
      GuestThreads.run(
          subject.guests().limit(), settings.randomSeed(), this::work, () -> watch(watcher));
    } finally {
      shared.exercised().save();
      journal.finish(figures().sample());
      shared.seeds().describe().forEach(progress::note);
      noteUnjudged();
    }
  }

  public CampaignStats figures() {
    Counters counters = shared.counters();
    return new CampaignStats(
        elapsed(),
        counters.programs.get(),
        counters.reorderTests.get(),
        counters.effectiveTests.get(),
        shared.coverage().size(),
        shared.corpus().programs().size(),
        shared.court().findings(),
        shared.seeds().imported());
  }

  public List<FocusFunction> focusFunctions() {
    return shared.focusMap().functions();
  }

  /** The programs of new crashes whose triage has not ended. */
  public List<Path> unjudged() {
    return shared.court().unjudged();
  }

  /** The share of the guests' time that each kind of work has had, triage included. */
  public Map<String, Double> timeShares() {
    Map<TimeBudget.Work, Long> nanos = new TreeMap<>(shared.counters().nanos);
    double total = nanos.values().stream().mapToLong(Long::longValue).sum();
    Map<String, Double> shares = new LinkedHashMap<>();
    nanos.forEach((work, spent) -> shares.put(work.name().toLowerCase(Locale.ROOT), spent / total));
    return shares;
  }

  private void work(RandomGenerator random) {
    ProgramHistory past =
        new ProgramHistory(
            settings.calls().descriptions(), subject.guests().scheduler().equals("guest"));
    Guest guest = subject.guests().start();
    try (JobRunner runner = new JobRunner(guest, subject.sites(), this::mustStop)) {
      CampaignWorker worker = new CampaignWorker(new Station(shared, runner, past), random);
      runner.boot();
      while (!isPast(settings.time()) && !mustStop()) {
        worker.step();
      }
      shared.focusMap().findUntested(shared.corpus().programs(), guest, this::mustStop);
    } catch (Cancelled e) {
      LOG.debug("a worker was stopped in the middle of its work", e);
    }
  }

  private boolean watch(Consumer<CampaignStats> watcher) {
    exchange.tick(elapsed());
    CampaignStats figures = figures();
    watcher.accept(figures);
    journal.note(figures.sample());
    return !mustStop();
  }

  private void noteUnjudged() {
    for (Path program : shared.court().unjudged()) {
      progress.note("The run ended before a crash had its verdict. Its program is " + program);
    }
  }

  private boolean mustStop() {
    return isPast(settings.deadline())
        || (settings.has(CampaignSettings.Flag.STOP_ON_FINDING)
            && shared.court().foundReordering());
  }

  private boolean isPast(Optional<Duration> limit) {
    return limit.filter(time -> elapsed().compareTo(time) >= 0).isPresent();
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
