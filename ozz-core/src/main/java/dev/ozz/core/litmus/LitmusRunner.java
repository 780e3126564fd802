package dev.ozz.core.litmus;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Guests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Compiles litmus tests into one module, and explores each in real guests. */
public final class LitmusRunner {
  public static final int DEFAULT_MOST_RUNS = 50_000;
  private static final int SECONDS_TO_STOP = 5;

  private final List<LitmusFile> files;
  private final LitmusSearch search;
  private final int mostRuns;
  private final Progress progress;

  /** Indexes of the files that can run, in the module's order. */
  private final List<Integer> runnable = new ArrayList<>();

  private final AtomicReferenceArray<LitmusResult> results;
  private final AtomicInteger taken = new AtomicInteger();
  private final AtomicInteger done = new AtomicInteger();

  private LitmusRunner(
      List<LitmusFile> files, LitmusSearch search, int mostRuns, Progress progress) {
    this.search = search;
    this.files = files;
    this.mostRuns = mostRuns;
    this.progress = progress;
    results = new AtomicReferenceArray<>(files.size());
    for (int i = 0; i < files.size(); i++) {
      if (files.get(i).content() instanceof Content.Refused refused) {
        results.set(i, new LitmusResult.NotRun(files.get(i), refused.reason()));
      } else {
        runnable.add(i);
      }
    }
  }

  /**
   * Returns a result for each file, in order.
   *
   * @param loader gives guests that have loaded a Kbuild folder; not called if no test can run
   * @param mostRuns where the search of one test is cut
   */
  public static List<LitmusResult> run(
      List<LitmusFile> files,
      Function<Path, Guests> loader,
      LitmusSearch search,
      int mostRuns,
      Cache cache,
      Progress progress) {
    LitmusRunner runner = new LitmusRunner(files, search, mostRuns, progress);
    List<TranslatedTest> translatedTests =
        runner.runnable.stream().map(i -> runner.test(i).translated()).toList();
    if (!translatedTests.isEmpty()) {
      runner.shareOut(loader.apply(LitmusModule.write(translatedTests, cache)));
    }
    return IntStream.range(0, files.size()).mapToObj(runner.results::get).toList();
  }

  private Content.Translated test(int file) {
    return (Content.Translated) files.get(file).content();
  }

  private void shareOut(Guests guests) {
    int workers = Math.min(guests.limit(), runnable.size());
    ExecutorService pool = Executors.newFixedThreadPool(workers);
    CompletionService<Guests> endings = new ExecutorCompletionService<>(pool);
    try {
      try {
        IntStream.range(0, workers).forEach(i -> endings.submit(() -> work(guests), guests));
        for (int i = 0; i < workers; i++) {
          endings.take().get();
        }
      } finally {
        pool.shutdownNow();
        pool.awaitTermination(SECONDS_TO_STOP, TimeUnit.SECONDS);
      }
    } catch (InterruptedException e) {
      throw OzzException.interrupted(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private void work(Guests guests) {
    try (Guest guest = guests.start()) {
      for (int i = taken.getAndIncrement(); i < runnable.size(); i = taken.getAndIncrement()) {
        int file = runnable.get(i);
        results.set(file, explore(file, new PlanRunner(guest, i, test(file).translated())));
        progress.step("litmus tests", done.incrementAndGet(), runnable.size());
      }
    }
  }

  private LitmusResult explore(int file, PlanRunner planRunner) {
    FinalCondition question = test(file).question();
    try {
      Exploration seen =
          switch (search) {
            case EXHAUSTIVE -> Explorer.explore(planRunner, mostRuns);
            case HINTS -> HintExplorer.explore(planRunner, mostRuns);
          };
      List<LitmusResult.Outcome> outcomes =
          seen.states().stream()
              .filter(question.filter())
              .map(s -> new LitmusResult.Outcome(question.describe(s), question.exists().test(s)))
              .sorted(Comparator.comparing(LitmusResult.Outcome::state))
              .toList();
      return new LitmusResult.Explored(files.get(file), outcomes, seen.runs(), seen.complete());
    } catch (Unsupported e) {
      return new LitmusResult.NotRun(files.get(file), e.reason());
    }
  }
}
