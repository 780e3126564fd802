package dev.ozz.core.reproduce;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Schedules;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.oracle.Outcomes;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.SavedTest;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.PairHints;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.syzlang.exec.Executable;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Replays a saved finding, on its own kernel or another. */
public final class Replay {
  private final FindingFolder folder;
  private final Finding finding;
  private final Executable program;
  private final JobRunner runner;
  private final SiteTable sites;
  private final Set<String> otherCrashes = new LinkedHashSet<>();
  private long tests;
  private long testsInPair;

  public Replay(FindingFolder folder, JobRunner runner, SiteTable sites) {
    FullFinding full = folder.read();
    this.folder = folder;
    this.finding = full.finding();
    this.program = full.executable();
    this.runner = runner;
    this.sites = sites;
  }

  /**
   * If the saved test stays quiet, the program is profiled and searched afresh: the lines may have
   * moved, or a fix may have closed only one way to the crash.
   */
  public Reproduction run(int runs) {
    SavedTest test = finding.test();
    if (test == null) {
      return answer(runs, hits(Job.sequential(program), runs), this::reachedInOrder);
    }
    CallPair pair = new CallPair(program, test.calls().get(0), test.calls().get(1), test.assumed());
    int hits = hits(pair.job(test.plan()), runs);
    pair =
        pair.moving(test.plan().points().stream().filter(Plan.Point::moves).findAny().orElse(null));
    if (hits > 0) {
      return answer(runs, hits, () -> true);
    }
    List<PairProfile> profiles = pair.profile(runner);
    hits = search(pair, profiles).map(job -> hits(job, runs)).orElse(0);
    return answer(runs, hits, () -> reached(test, profiles));
  }

  private int hits(Job job, int runs) {
    count(job, runs);
    return runner.replay(Outcomes.patient(job, finding.silent()), runs, this::detect).size();
  }

  private Optional<Job> search(CallPair pair, List<PairProfile> profiles) {
    if (finding.verdict() != Verdict.REORDERING) {
      return firstHit(pair.jobs(Schedules.withOneSwitch(profiles)));
    }
    Optional<Job> own = firstHit(new PairHints(pair, Hints.rank(profiles)).jobs());
    // With another pair the calls run in another order, so they may rightly give other results.
    return finding.silent() == null ? own.or(() -> searchOthers(pair)) : own;
  }

  private Optional<Job> searchOthers(CallPair own) {
    Map<Integer, Long> slots = runner.run(Job.sequential(program)).slots();
    return firstHit(
        PairHints.ofProgram(program, slots, runner, (pair, plan, crash) -> {}).stream()
            .filter(one -> one.pair().first() != own.first() || one.pair().second() != own.second())
            .flatMap(one -> one.jobs().stream())
            .toList());
  }

  private Optional<Job> firstHit(List<Job> jobs) {
    Optional<Integer> hit = runner.firstHit(jobs, this::detect).map(JobRunner.Hit::index);
    jobs.subList(0, hit.map(index -> index + 1).orElse(jobs.size())).forEach(job -> count(job, 1));
    return hit.map(jobs::get);
  }

  private void count(Job job, int times) {
    Job.Pair pair = job.pair();
    SavedTest test = finding.test();
    if (pair != null && test != null) {
      tests += times;
      boolean own = job.order().subList(pair.position(), pair.position() + 2).equals(test.calls());
      testsInPair += own ? times : 0;
    }
  }

  private Optional<Crash> detect(JobResult result) {
    SilentBug silent = finding.silent();
    if (silent != null && Outcomes.shows(result, silent)) {
      return Optional.of(Outcomes.asCrash(silent, finding.calls().get(silent.call())));
    }
    Optional<Crash> crash = runner.crashIn(result);
    Predicate<Crash> same = one -> one.signature().equals(finding.signature());
    crash.filter(same.negate()).ifPresent(other -> otherCrashes.add(other.title()));
    return crash.filter(same);
  }

  /** Whether the finding's functions all run, and those it switches in still share memory. */
  private boolean reached(SavedTest test, List<PairProfile> profiles) {
    Set<String> running = new HashSet<>();
    Set<String> sharing = new HashSet<>();
    for (PairProfile profile : profiles) {
      for (int thread = 0; thread < 2; thread++) {
        running.addAll(functions(profile.of(thread).events()));
        sharing.addAll(functions(profile.conflicts(thread)));
      }
    }
    return !sharing.isEmpty()
        && test.points().stream()
            .allMatch(point -> sharing.contains(point.site().written().function()))
        && finding.diagram().stream()
            .map(DiagramRow::place)
            .allMatch(place -> place == null || running.contains(place.function()));
  }

  private boolean reachedInOrder() {
    JobResult result = runner.run(Job.sequential(program, Job.Option.PROFILE));
    return result.calls().stream()
        .flatMap(call -> functions(call.events()).stream())
        .anyMatch(function -> function.endsWith(finding.function()));
  }

  private Set<String> functions(List<Event> events) {
    return events.stream()
        .flatMap(event -> sites.find(event.site()).stream())
        .flatMap(site -> site.frames().stream())
        .map(Site.Frame::function)
        .collect(Collectors.toSet());
  }

  private Reproduction answer(int runs, int hits, BooleanSupplier reached) {
    Reproduction.Outcome outcome = Reproduction.Outcome.REPRODUCED;
    if (hits == 0) {
      outcome =
          reached.getAsBoolean()
              ? Reproduction.Outcome.NOT_REPRODUCED
              : Reproduction.Outcome.NOT_REACHED;
    }
    List<FindingFolder> findings = hits > 0 ? List.of(folder) : List.of();
    return new Reproduction(
        outcome, runs, hits, tests, testsInPair, findings, List.copyOf(otherCrashes));
  }
}
