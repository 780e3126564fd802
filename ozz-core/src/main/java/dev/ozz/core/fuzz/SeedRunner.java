package dev.ozz.core.fuzz;

import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.programs.Seed;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.search.ProgramSearch;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One guest's share of the seeds. Each method does one piece of work, if there is any. */
final class SeedRunner {
  private final SeedQueue seeds;
  private final SeedSearches searches;
  private final CorpusAdmission admission;
  private final PairSearch pairSearch;
  private @Nullable Running running;

  private record Running(ProgramSearch search, Runnable done) {}

  SeedRunner(
      SeedQueue seeds, SeedSearches searches, CorpusAdmission admission, PairSearch pairSearch) {
    this.seeds = seeds;
    this.searches = searches;
    this.admission = admission;
    this.pairSearch = pairSearch;
  }

  /** Runs a seed in order. One that the user gave is searched later, whatever it covers. */
  boolean admit() {
    Optional<Seed> next = seeds.next();
    next.ifPresent(
        seed -> {
          CorpusAdmission.SeedResult result = admission.forSeed(seed.program());
          if (seeds.record(seed, result.fate())) {
            searches.add(seed.program(), result.inFocus(), seeds::noteSearched);
          }
        });
    return next.isPresent();
  }

  boolean search() {
    if (running == null) {
      running =
          searches
              .next()
              .map(
                  task ->
                      new Running(
                          new ProgramSearch(
                              TestProgram.of(task.program()),
                              pairSearch,
                              pair -> true,
                              task.focus(),
                              task.stages()),
                          task.done()))
              .orElse(null);
    }
    Running current = running;
    if (current == null) {
      return false;
    }
    current.search().step();
    if (current.search().isComplete() && !pairSearch.isOver()) {
      current.done().run();
      running = null;
    }
    return true;
  }
}
