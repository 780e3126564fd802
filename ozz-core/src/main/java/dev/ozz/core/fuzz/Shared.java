package dev.ozz.core.fuzz;

import dev.ozz.core.journal.SiteMarks;
import dev.ozz.core.triage.TriageQueue;

/** All that the guests of one campaign have in common. Each part is thread-safe. */
record Shared(
    CampaignSettings settings,
    FocusMap focusMap,
    SiteMarks marks,
    Counters counters,
    Coverage coverage,
    Corpus corpus,
    CoverageGains gains,
    AdmissionQueue discoveries,
    PairQueue pairs,
    ExercisedReorderings exercised,
    SeedQueue seeds,
    TriageQueue court) {
  /** The state in which a campaign starts. */
  static Shared of(
      CampaignSettings settings, Corpus corpus, ExercisedReorderings exercised, TriageQueue court) {
    return new Shared(
        settings,
        new FocusMap(settings.focus()),
        new SiteMarks(),
        new Counters(),
        new Coverage(),
        corpus,
        new CoverageGains(),
        new AdmissionQueue(),
        new PairQueue(),
        exercised,
        new SeedQueue(settings.seeds()),
        court);
  }
}
