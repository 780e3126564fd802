package dev.ozz.core.reproduce;

import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.model.Event;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.SavedTest;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.Focus;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.search.ProgramSearch;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.triage.FindingSearch;
import dev.ozz.core.triage.QueueingListener;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.workdir.FindingFolder;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Replays a saved finding, on its own kernel or another. */
public final class Replay {
  private final FindingFolder folder;
  private final FullFinding full;
  private final Finding finding;
  private final JobRunner runner;
  private final SiteTable sites;
  private final TriageQueue triage;
  private final Set<String> otherCrashes = new LinkedHashSet<>();

  /** {@code triage} gets the crashes that are not the finding's. */
  public Replay(FindingFolder folder, JobRunner runner, SiteTable sites, TriageQueue triage) {
    this.folder = folder;
    this.full = folder.read();
    this.finding = full.finding();
    this.runner = runner;
    this.sites = sites;
    this.triage = triage;
  }

  /**
   * If the saved test stays quiet, the program is profiled and searched afresh: the lines may have
   * moved, or a fix may have closed only one way to the crash.
   */
  public Reproduction run(int runs, SearchLimits limits) {
    return run(runs, limits, false);
  }

  /**
   * As {@link #run}, but only the finding's own pair can reproduce it. Every failure of another
   * pair gets a verdict, since two bugs of one program may fail in the same way.
   */
  public Reproduction runJudgingOtherPairs(int runs) {
    return run(runs, SearchLimits.NONE, true);
  }

  private Reproduction run(int runs, SearchLimits limits, boolean judgeOtherPairs) {
    try {
      runner.boot();
      BooleanSupplier timeIsUp = limits.startClock();
      FindingSearch search = new FindingSearch(full, runner, this::crashedOtherwise, timeIsUp);
      int hits = search.replaySaved(runs);
      if (hits == 0) {
        hits =
            search
                .searchOwnPair(limits.focus())
                .or(
                    () ->
                        judgeOtherPairs
                            ? Optional.empty()
                            : search.searchOtherPairs(limits.focus()))
                .map(scenario -> Math.max(1, search.replay(scenario, runs)))
                .orElse(0);
      }
      Reproduction.Outcome outcome =
          hits > 0
              ? Reproduction.Outcome.REPRODUCED
              : whyQuiet(search, limits.focus(), timeIsUp.getAsBoolean());
      long tests = search.tests();
      if (hits > 0 ? limits.all() : judgeOtherPairs) {
        long all = searchAll(limits, timeIsUp, judgeOtherPairs || finding.silent() != null);
        tests = judgeOtherPairs ? all : tests;
      }
      triage.judgeAll(runner);
      List<FindingFolder> findings =
          Stream.concat(Stream.of(folder).limit(Math.min(hits, 1)), triage.findings().stream())
              .distinct()
              .toList();
      return new Reproduction(
          outcome, runs, hits, tests, search.testsInPair(), 0, findings, List.copyOf(otherCrashes));
    } finally {
      triage.noteUnjudged();
    }
  }

  /**
   * Gives every failure of the program a verdict, also those that look like the finding's. Returns
   * the number of tests.
   */
  private long searchAll(SearchLimits limits, BooleanSupplier timeIsUp, boolean silentBugs) {
    QueueingListener listener = new QueueingListener(triage, runner, timeIsUp);
    PairSearch search = new PairSearch(runner, silentBugs, listener);
    new ProgramSearch(full.compiled(), search, pair -> true, limits.focus(), stage -> true).run();
    return listener.tests();
  }

  private void crashedOtherwise(Failure failure) {
    otherCrashes.add(failure.crash().title());
    triage.add(failure, runner);
  }

  private Reproduction.Outcome whyQuiet(FindingSearch search, Focus focus, boolean timedOut) {
    if (timedOut) {
      return otherCrashes.isEmpty()
          ? Reproduction.Outcome.TIMED_OUT
          : Reproduction.Outcome.OTHER_CRASH;
    }
    SavedTest test = finding.test();
    if (!(test == null ? reachedInOrder() : reached(test, search.profiles(), focus))) {
      return Reproduction.Outcome.NOT_REACHED;
    }
    return otherCrashes.isEmpty()
        ? Reproduction.Outcome.NOT_REPRODUCED
        : Reproduction.Outcome.OTHER_CRASH;
  }

  /**
   * Whether the finding's functions all run, and those it switches in still share memory in focus.
   */
  private boolean reached(SavedTest test, List<PairProfile> profiles, Focus focus) {
    Set<String> running = new HashSet<>();
    Set<String> sharing = new HashSet<>();
    Set<String> locking = new HashSet<>();
    for (PairProfile profile : profiles) {
      for (int thread = 0; thread < 2; thread++) {
        running.addAll(functions(profile.of(thread).events()));
        profile.of(thread).events().stream()
            .filter(event -> event.locks() || event.unlocks())
            .forEach(lock -> locking.add(SiteName.of(lock.site(), sites).written().function()));
        sharing.addAll(
            functions(
                profile.conflicts(thread).stream()
                    .filter(event -> focus.allows(event.site()))
                    .toList()));
      }
    }
    // A switch may stand at a lock word, which is no shared data. Then what it reorders must be.
    List<String> switching =
        test.points().stream()
            .map(point -> point.site().written().function())
            .filter(function -> !locking.contains(function))
            .toList();
    return !sharing.isEmpty()
        && sharing.containsAll(switching)
        && (!switching.isEmpty()
            || test.requests().isEmpty()
            || test.requests().stream()
                .anyMatch(request -> sharing.contains(request.site().written().function())))
        && finding.diagram().stream()
            .map(DiagramRow::place)
            .allMatch(place -> place == null || running.contains(place.function()));
  }

  private boolean reachedInOrder() {
    JobResult result = runner.run(Job.sequential(full.executable(), Job.Option.PROFILE));
    return result
        .profiles()
        .flatMap(events -> functions(events).stream())
        .anyMatch(function -> function.endsWith(finding.function()));
  }

  private Set<String> functions(List<Event> events) {
    return events.stream()
        .flatMap(event -> sites.find(event.site()).stream())
        .flatMap(site -> site.frames().stream())
        .map(Site.Frame::function)
        .collect(Collectors.toSet());
  }
}
