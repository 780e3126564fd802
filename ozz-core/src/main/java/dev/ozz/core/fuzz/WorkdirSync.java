package dev.ozz.core.fuzz;

import dev.ozz.core.base.Progress;
import dev.ozz.core.workdir.ContentFolder;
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

  private final Shared shared;
  private final Workdir workdir;
  private final Progress progress;
  private final Set<Path> known = new HashSet<>();
  private Duration next = SHORTEST_WAIT;

  WorkdirSync(Shared shared, Workdir workdir, Progress progress) {
    this.shared = shared;
    this.workdir = workdir;
    this.progress = progress;
  }

  void resume() {
    if (shared.settings().has(CampaignSettings.Flag.RESUME)) {
      loadExercised();
      shared.court().reopen(load("Crashes without a verdict", workdir.unjudged(), progress));
      shared.seeds().resume(load("Saved corpus", workdir.corpus(), progress));
    }
  }

  /** Call it often. Now and then it saves what is new here, and takes what is new there. */
  void tick(Duration age) {
    if (age.compareTo(next) < 0) {
      return;
    }
    shared.exercised().save();
    if (shared.settings().has(CampaignSettings.Flag.RESUME)) {
      loadExercised();
      shared.seeds().adopt(load("Other workers", workdir.corpus(), Progress.SILENT));
    }
    long wait = age.dividedBy(WAITS_PER_AGE).toSeconds();
    next =
        age.plusSeconds(
            Math.max(SHORTEST_WAIT.toSeconds(), Math.min(wait, LONGEST_WAIT.toSeconds())));
  }

  private void loadExercised() {
    if (!shared.settings().has(CampaignSettings.Flag.RETEST)) {
      shared.exercised().load(this::setAside);
    }
  }

  /** A program that is intact and will not load is for other descriptions, and stays. */
  private List<Seed> load(String what, ContentFolder folder, Progress listener) {
    List<Path> files =
        folder.files().stream()
            .filter(file -> known.add(file) && !shared.corpus().wrote(file))
            .toList();
    return SeedLoader.loadSaved(
        what,
        files,
        shared.settings().calls(),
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
