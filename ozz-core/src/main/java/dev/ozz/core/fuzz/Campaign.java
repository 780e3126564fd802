package dev.ozz.core.fuzz;

import dev.ozz.core.base.Progress;
import dev.ozz.core.journal.Journal;
import dev.ozz.core.journal.SiteMarks;
import dev.ozz.core.runner.Cancelled;
import dev.ozz.core.runner.GuestThreads;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.triage.ProgramHistory;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.workdir.Workdir;
import java.time.Duration;
import java.util.LinkedHashMap;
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

  private final Target target;
  private final CampaignSettings settings;
  private final TriageQueue triage;
  private final Progress progress;
  private final Counters counters = new Counters();
  private final Coverage coverage = new Coverage();
  private final CoverageGains gains = new CoverageGains();
  private final AdmissionQueue discoveries = new AdmissionQueue();
  private final PairQueue pairs;
  private final ProgramJoins joins;
  private final AimedPairs aimed;
  private final WakeUpPairs wakeUps = new WakeUpPairs();
  private final FocusMap focusMap;
  private final Corpus corpus;
  private final ExercisedReorderings exercised;
  private final SeedQueue seeds;
  private final SeedSearches searches;
  private final Journal journal;
  private final WorkdirSync sync;
  private final long start = System.nanoTime();

  /**
   * {@code workdir} gets the corpus. Failures and findings go wherever {@code triage} keeps them.
   */
  public Campaign(
      Target target,
      CampaignSettings settings,
      Workdir workdir,
      TriageQueue triage,
      Progress progress) {
    this.target = target;
    this.settings = settings;
    this.triage = triage;
    this.progress = progress;
    workdir.create();
    SiteMarks marks = new SiteMarks();
    pairs = new PairQueue(target.sites());
    joins = new ProgramJoins(pairs, target.sites());
    aimed = new AimedPairs(settings.patches());
    focusMap = new FocusMap(settings.focus(), marks);
    corpus = new Corpus(workdir.corpus());
    exercised = new ExercisedReorderings(workdir.exercised(target.recipe()));
    seeds = new SeedQueue(settings.seeds());
    searches =
        new SeedSearches(settings.focus(), settings.has(CampaignSettings.Flag.IMPLIED_FOCUS));
    journal = Journal.of(target, workdir, marks);
    sync = new WorkdirSync(workdir, settings, corpus, exercised, seeds, progress);
    sync.resume(triage, searches);
  }

  /** Runs until time is up, or until the thread is interrupted. No guest outlives it. */
  public void run(Consumer<CampaignStats> watcher) {
    try {
      GuestThreads.run(
          target.guests().limit(), settings.randomSeed(), this::work, () -> watch(watcher));
    } finally {
      seeds.describe().forEach(progress::note);
      triage.noteUnjudged();
      exercised.save();
      journal.finish(stats().sample());
    }
  }

  public Target target() {
    return target;
  }

  public CampaignSettings settings() {
    return settings;
  }

  public TriageQueue triage() {
    return triage;
  }

  public CampaignStats stats() {
    return new CampaignStats(
        elapsed(),
        counters.programs.get(),
        counters.reorderTests.get(),
        counters.effectiveTests.get(),
        counters.distinctReorderings(),
        coverage.size(),
        corpus.programs().size(),
        triage.findings(),
        seeds.imported());
  }

  /** What has been tested so far. */
  public Evidence evidence() {
    return new Evidence(
        stats(),
        focusMap.functions(),
        focusMap::reachOf,
        aimed::crossingsOf,
        seeds.hasWaiting(),
        seeds.describeSearch());
  }

  /** The share of the guests' time that each kind of work has had. */
  public Map<String, Double> timeShares() {
    Map<TimeBudget.Work, Long> nanos = new TreeMap<>(counters.nanos);
    double total = nanos.values().stream().mapToLong(Long::longValue).sum();
    Map<String, Double> shares = new LinkedHashMap<>();
    nanos.forEach((work, spent) -> shares.put(work.name().toLowerCase(Locale.ROOT), spent / total));
    return shares;
  }

  private void work(RandomGenerator random) {
    try (JobRunner runner = target.start(this::isPastDeadline)) {
      ProgramHistory history = ProgramHistory.of(target.guests(), settings.calls().descriptions());
      GuestListener listener =
          new GuestListener(runner, triage, history, counters, focusMap, exercised, this::isOver);
      CampaignWorker worker = workerOn(runner, listener, random);
      runner.boot();
      while (!isOver()) {
        worker.step();
      }
      triage.judgeAll(runner);
    } catch (Cancelled e) {
      LOG.debug("a worker was stopped in the middle of its work", e);
    }
  }

  private CampaignWorker workerOn(
      JobRunner runner, GuestListener listener, RandomGenerator random) {
    InOrderRuns runs = new InOrderRuns(runner, listener, gains);
    PairSearch search =
        new PairSearch(runner, settings.has(CampaignSettings.Flag.SILENT_BUGS), listener);
    PairFinder finder =
        new PairFinder(runs, focusMap, pairs, aimed, wakeUps, joins, !settings.patches().isEmpty());
    EdgeConfirmer confirmer = new EdgeConfirmer(runs, coverage, gains, focusMap);
    CorpusAdmission admission = new CorpusAdmission(runs, corpus, finder, confirmer);
    ProgramGenerator generator = new ProgramGenerator(settings, corpus, gains, focusMap, random);
    return new CampaignWorker(
        new TimeBudget(!settings.focus().isNarrow()),
        () -> triage.judgeNext(runner),
        listener,
        new Explorer(runs, generator, confirmer, finder, admission, discoveries, gains, random),
        new PairTester(
            search, listener, settings.focus(), pairs, aimed, wakeUps, exercised, admission),
        new SeedRunner(seeds, searches, admission, search),
        counters,
        settings.has(CampaignSettings.Flag.GUIDED));
  }

  private boolean watch(Consumer<CampaignStats> watcher) {
    sync.tick(elapsed());
    CampaignStats stats = stats();
    watcher.accept(stats);
    journal.note(stats.sample());
    return !isPastDeadline();
  }

  /** Whether to look no further. What has been seen is still judged. */
  private boolean isOver() {
    return isPast(settings.time()) || isPastDeadline() || hasStopped();
  }

  private boolean hasStopped() {
    return settings.has(CampaignSettings.Flag.STOP_ON_FINDING) && triage.foundReordering();
  }

  private boolean isPastDeadline() {
    return isPast(settings.deadline());
  }

  private boolean isPast(Optional<Duration> limit) {
    return limit.filter(time -> elapsed().compareTo(time) >= 0).isPresent();
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
