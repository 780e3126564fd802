package dev.ozz.core.fuzz;

import dev.ozz.core.base.Progress;
import dev.ozz.core.programs.Seed;
import dev.ozz.core.programs.SeedLoader;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.workdir.ContentFolder;
import dev.ozz.core.workdir.UnjudgedFolder;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A campaign's dealings with its work directory: what an earlier run left there, and what other
 * processes add while this one runs. Files are named by their content, so nobody needs a lock.
 */
final class WorkdirSync {
  private static final Duration SHORTEST_WAIT = Duration.ofSeconds(10);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

  /** An older campaign finds less, and has more files to list. */
  private static final int WAITS_PER_AGE = 20;

  private final Workdir workdir;
  private final CampaignSettings settings;
  private final Corpus corpus;
  private final ExercisedReorderings exercised;
  private final SeedQueue seeds;
  private final Progress progress;
  private final Set<Path> known = new HashSet<>();
  private Duration next = SHORTEST_WAIT;

  WorkdirSync(
      Workdir workdir,
      CampaignSettings settings,
      Corpus corpus,
      ExercisedReorderings exercised,
      SeedQueue seeds,
      Progress progress) {
    this.workdir = workdir;
    this.settings = settings;
    this.corpus = corpus;
    this.exercised = exercised;
    this.seeds = seeds;
    this.progress = progress;
  }

  void resume(TriageQueue triage, SeedSearches searches) {
    if (settings.has(CampaignSettings.Flag.RESUME)) {
      loadExercised();
      resumeFailures(triage, searches);
      seeds.resume(load("Saved corpus", workdir.corpus(), progress));
    }
  }

  /**
   * This kernel's failures are judged from their saved tests. The programs of the others are
   * searched. A quiet search says nothing of a failure on another kernel, so that one stays.
   */
  private void resumeFailures(TriageQueue triage, SeedSearches searches) {
    UnjudgedFolder unjudged = workdir.unjudged();
    known.addAll(
        triage.resume(settings.calls()::descriptions, failure -> failure.dropped().isEmpty()));
    for (Seed seed : load("Crashes without a verdict", unjudged.programs(), progress)) {
      Path file = Path.of(seed.name());
      boolean elsewhere = unjudged.read(file).isPresent();
      if (elsewhere) {
        progress.note("A failure on another kernel has no verdict yet. Its program is " + file);
      }
      searches.add(seed.program(), true, elsewhere ? () -> {} : () -> unjudged.remove(file));
    }
  }

  /** Call it often. Now and then it saves what is new here, and takes what is new there. */
  void tick(Duration age) {
    if (age.compareTo(next) < 0) {
      return;
    }
    exercised.save();
    if (settings.has(CampaignSettings.Flag.RESUME)) {
      loadExercised();
      seeds.adopt(load("Other workers", workdir.corpus(), Progress.SILENT));
    }
    long wait = age.dividedBy(WAITS_PER_AGE).toSeconds();
    next =
        age.plusSeconds(
            Math.max(SHORTEST_WAIT.toSeconds(), Math.min(wait, LONGEST_WAIT.toSeconds())));
  }

  private void loadExercised() {
    if (!settings.has(CampaignSettings.Flag.RETEST)) {
      exercised.load(this::setAside);
    }
  }

  /** A program that is intact and will not load is for other descriptions, and stays. */
  private List<Seed> load(String what, ContentFolder folder, Progress listener) {
    List<Path> files =
        folder.files().stream().filter(file -> known.add(file) && !corpus.wrote(file)).toList();
    return SeedLoader.loadSaved(
        what,
        files,
        settings.calls(),
        listener,
        file -> {
          if (!folder.isIntact(file)) {
            setAside(file);
          }
        });
  }

  private void setAside(Path file) {
    known.remove(file);
    progress.note("warning: %s is corrupt; moved to %s".formatted(file, workdir.setAside(file)));
  }
}
