package dev.ozz.core.fuzz;

import dev.ozz.core.journal.SiteMarks;

/** All that the guests of one campaign have in common. Each part is thread-safe. */
record Shared(
    Settings settings,
    FocusMap focusMap,
    SiteMarks marks,
    Counters counters,
    Coverage coverage,
    Corpus corpus,
    Yields yields,
    Discoveries discoveries,
    PairQueue pairs,
    Exercised exercised,
    SeedQueue seeds,
    Court court) {
  /** The state in which a campaign starts. */
  static Shared of(Settings settings, Corpus corpus, Exercised exercised, Court court) {
    return new Shared(
        settings,
        new FocusMap(settings.focus()),
        new SiteMarks(),
        new Counters(),
        new Coverage(),
        corpus,
        new Yields(),
        new Discoveries(),
        new PairQueue(),
        exercised,
        new SeedQueue(settings.seeds()),
        court);
  }
}
