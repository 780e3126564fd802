package dev.ozz.core.fuzz;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.journal.Journal;
import dev.ozz.core.journal.SiteMarks;
import dev.ozz.core.triage.Triage;
import dev.ozz.core.trial.Bench;
import dev.ozz.core.trial.Cancelled;
import dev.ozz.core.trial.Subject;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.workdir.ContentFolder;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fuzzes one kernel on all its guests, with a thread for each. */
public final class Campaign {
  private static final Logger LOG = LoggerFactory.getLogger(Campaign.class);
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration SAVE_INTERVAL = Duration.ofMinutes(5);
  private static final Duration SHUTDOWN_LIMIT = Duration.ofSeconds(8);

  private final Subject subject;
  private final Settings settings;

  private final Progress progress;
  private final Shared shared;
  private final Journal journal;
  private final long start = System.nanoTime();

  public Campaign(Subject subject, Settings settings, Workdir workdir, Progress progress) {
    this.subject = subject;

    this.settings = settings;

    this.progress = progress;
    workdir.create();
    Exercised exercised = new Exercised(workdir.exercised(subject.recipe()));
    List<Seed> resumed = new ArrayList<>();
    if (settings.has(Settings.Flag.RESUME)) {
      exercised.load();
      resumed.addAll(reload("Crashes without a verdict", workdir.unjudged()));
      resumed.addAll(reload("Saved corpus", workdir.corpus()));
    }
    this.shared =
        new Shared(
            settings,
            new FocusMap(settings.focus()),
            new SiteMarks(),
            new Counters(),
            new Coverage(),
            new Corpus(workdir.corpus()),
            new Discoveries(),
            new PairQueue(),
            exercised,
            new SeedQueue(settings.seeds(), resumed),
            new Court(
                new Triage(subject, Triage.DEFAULT_RUNS), settings.wanted(), workdir, progress));
    this.journal = Journal.of(subject, workdir, shared.marks());
  }

  /** Runs until time is up, or until the thread is interrupted. No guest outlives it. */
  public void run(Consumer<Figures> watcher) {
    int guests = subject.guests().limit();
    ExecutorService threads = Executors.newFixedThreadPool(guests);
    CompletionService<Boolean> workers = new ExecutorCompletionService<>(threads);

    SplittableRandom seeds = new SplittableRandom(settings.randomSeed());
    try {
      List<Future<Boolean>> started =
          seeds.splits(guests).map(random -> workers.submit(() -> work(random), true)).toList();
      watch(workers, started.size(), watcher);
    } catch (InterruptedException e) {
      throw OzzException.interrupted(e);
    } finally {
      stop(threads);
      shared.exercised().save();
      journal.finish(figures().sample());
      shared.seeds().describe().forEach(progress::note);
      noteUnjudged();
    }
  }

  public Figures figures() {
    Counters counters = shared.counters();
    return new Figures(
        elapsed(),
        counters.programs.get(),
        counters.reorderTests.get(),
        counters.effectiveTests.get(),
        shared.coverage().size(),
        shared.corpus().programs().size(),
        shared.court().findings());
  }

  public List<FocusFunction> focusFunctions() {
    return shared.focusMap().functions();
  }

  private List<Seed> reload(String what, ContentFolder folder) {
    return SeedLoader.load(what, folder.files(), settings.calls(), progress);
  }

  private void work(RandomGenerator random) {
    Hindsight past =
        new Hindsight(
            settings.calls().descriptions(), subject.guests().scheduler().equals("guest"));
    Guest guest = subject.guests().start();
    try (Bench bench = new Bench(guest, subject.sites(), this::mustStop)) {
      Worker worker = new Worker(new Station(shared, bench, past), random);
      bench.boot();
      while (!isPast(settings.time()) && !mustStop()) {
        worker.step();
      }
      shared.focusMap().findUntested(shared.corpus().programs(), guest, this::mustStop);
    } catch (Cancelled e) {
      LOG.debug("a worker was stopped in the middle of its work", e);
    }
  }

  private void watch(CompletionService<Boolean> workers, int count, Consumer<Figures> watcher)
      throws InterruptedException {
    Duration nextSave = SAVE_INTERVAL;
    for (int running = count; running > 0 && !mustStop(); ) {
      Future<Boolean> ended = workers.poll(TICK.toMillis(), TimeUnit.MILLISECONDS);
      if (ended != null) {
        rethrowFailureOf(ended);
        running--;
      }
      if (elapsed().compareTo(nextSave) > 0) {
        shared.exercised().save();
        nextSave = nextSave.plus(SAVE_INTERVAL);
      }
      Figures figures = figures();
      watcher.accept(figures);
      journal.note(figures.sample());
    }
  }

  private static void rethrowFailureOf(Future<Boolean> worker) throws InterruptedException {
    try {
      worker.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
    }
  }

  private static void stop(ExecutorService threads) {
    boolean interrupted = Thread.interrupted();
    threads.shutdownNow();
    try {
      if (!threads.awaitTermination(SHUTDOWN_LIMIT.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.warn("a guest is slow to stop");
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void noteUnjudged() {
    for (Path program : shared.court().unjudged()) {
      progress.note("The run ended before a crash had its verdict. Its program is " + program);
    }
  }

  private boolean mustStop() {
    return isPast(settings.deadline())
        || (settings.has(Settings.Flag.STOP_ON_FINDING) && shared.court().foundReordering());
  }

  private boolean isPast(Optional<Duration> limit) {
    return limit.filter(time -> elapsed().compareTo(time) >= 0).isPresent();
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - start);
  }
}
