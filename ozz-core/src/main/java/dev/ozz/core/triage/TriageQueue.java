package dev.ozz.core.triage;

import dev.ozz.core.base.Progress;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.model.Plan;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.report.Blame;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.Harm;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.type.Descriptions;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The failures of one run, from the moment they are seen until they have a verdict. All that time
 * they are on disk, so no way of ending the run loses one. Any guest may add to it, and judge.
 */
public final class TriageQueue {
  public static final int DEFAULT_RUNS = 5;

  /** Past this, judging comes before searching, so that a run can end soon after its time. */
  private static final int MANY_WAITING = 32;

  private final Target target;
  private final Workdir workdir;
  private final Options options;
  private final Progress progress;
  private final FailureFiles files;
  private final Deque<Entry> waiting = new ArrayDeque<>();

  /** By cause: those that wait, and those that a guest is judging. */
  private final Map<String, Path> open = new LinkedHashMap<>();

  /** Causes that another sighting cannot tell more about. */
  private final Set<String> settled = new HashSet<>();

  private final Map<String, Integer> sightings = new HashMap<>();
  private final Map<String, Long> firstSeenAt = new HashMap<>();
  private final Set<String> titles = new HashSet<>();
  private final Map<String, Harm> harms = new HashMap<>();
  private final List<Result> results = new ArrayList<>();
  private volatile boolean foundReordering;

  /**
   * How to judge.
   *
   * @param runs how often a finding is replayed from a clean guest
   * @param wanted which crashes to judge; the user has asked to drop the others
   * @param heldPatches patches under test that the source tree holds, which may be to blame too
   * @param blames whether to find out which change a finding needs, which may take builds
   */
  public record Options(
      int runs, Predicate<Crash> wanted, List<String> heldPatches, boolean blames) {
    public static final Options DEFAULT = withRuns(DEFAULT_RUNS);

    public static Options withRuns(int runs) {
      return new Options(runs, crash -> true, List.of(), true);
    }

    public Options withoutBlame() {
      return new Options(runs, wanted, heldPatches, false);
    }
  }

  /** A failure that got a triage of its own, and the finding as this run made it. */
  public record Result(Failure failure, Finding finding, FindingFolder folder) {}

  /**
   * A waiting failure.
   *
   * @param urgent whether it is the first crash with its title
   * @param history what its guest had run before
   */
  private record Entry(Failure failure, Path file, boolean urgent, ProgramHistory history) {}

  public TriageQueue(Target target, Workdir workdir, Options options, Progress progress) {
    this.target = target;
    this.workdir = workdir;
    this.options = options;
    this.progress = progress;
    this.files = new FailureFiles(workdir, target);
  }

  /** Takes up those of the failures that earlier runs left on this kernel. Returns their files. */
  public Set<Path> resume(Supplier<Descriptions> descriptions, Predicate<Failure> wanted) {
    Set<Path> taken = new HashSet<>();
    files
        .read(descriptions)
        .forEach(
            (file, failure) -> {
              if (wanted.test(failure) && options.wanted().test(failure.crash())) {
                taken.add(file);
                enqueue(failure, file, ProgramHistory.NONE, true);
              }
            });
    return taken;
  }

  public void add(Failure failure, JobRunner runner) {
    add(failure, runner, ProgramHistory.NONE);
  }

  /** Saves a failure, unless its cause is known. It may use the guest for one test. */
  public void add(Failure failure, JobRunner runner, ProgramHistory history) {
    if (!options.wanted().test(failure.crash()) || isCovered(failure)) {
      return;
    }
    Path file = files.add(failure);
    boolean repeat;
    try {
      repeat = needsNoReordering(failure, runner);
    } catch (RuntimeException e) {
      enqueue(failure, file, history, true);
      throw e;
    }
    if (repeat) {
      discard(file);
    } else {
      enqueue(failure, file, history, false);
    }
  }

  /** Judges the crashes whose titles are new, and others while too many wait. */
  public void judgeUrgent(JobRunner runner) {
    for (Optional<Entry> next = take(true); next.isPresent(); next = take(true)) {
      judge(next.get(), runner);
    }
    while (isBehind()) {
      judgeNext(runner);
    }
  }

  /** Judges one failure. False if none waits. */
  public boolean judgeNext(JobRunner runner) {
    Optional<Entry> next = take(true).or(() -> take(false));
    next.ifPresent(entry -> judge(entry, runner));
    return next.isPresent();
  }

  public void judgeAll(JobRunner runner) {
    boolean more = true;
    while (more) {
      more = judgeNext(runner);
    }
  }

  /** The programs of this run's failures that have no verdict. */
  public synchronized List<Path> unjudged() {
    return List.copyOf(open.values());
  }

  /** Tells the user what is left. Call it however the run has ended. */
  public void noteUnjudged() {
    unjudged()
        .forEach(
            file ->
                progress.note(
                    "The run ended before a failure had its verdict. Its program is " + file));
  }

  public boolean foundReordering() {
    return foundReordering;
  }

  /** In the order of their verdicts. Several may have one folder. */
  public synchronized List<Result> results() {
    return List.copyOf(results);
  }

  /** In the same order, but results that are only unusual come last. */
  public List<FindingFolder> findings() {
    return results().stream()
        .sorted(Comparator.comparing(one -> one.finding().harm() == Harm.DOUBTFUL))
        .map(Result::folder)
        .distinct()
        .toList();
  }

  private synchronized boolean isBehind() {
    return waiting.size() > MANY_WAITING;
  }

  /** Whether a failure with this cause has its verdict, or waits for one. */
  public synchronized boolean isCovered(Failure failure) {
    firstSeenAt.putIfAbsent(failure.crash().signature(), failure.tests());
    return settled.contains(failure.cause())
        || open.containsKey(failure.cause())
        || isOnlyUnusualAgain(failure);
  }

  /**
   * Hundreds of hints may hold a reordering that is known to do harm. One that gives only an
   * unusual result is put down to that, since telling for sure takes seconds for each.
   */
  private boolean isOnlyUnusualAgain(Failure failure) {
    Scenario scenario = failure.scenario();
    if (scenario == null || failure.harm() != Harm.DOUBTFUL) {
      return false;
    }
    List<Long> reordered = scenario.plan().requests().stream().map(Plan.Request::site).toList();
    return resultsBeside(failure)
        .map(Result::finding)
        .filter(one -> one.verdict() == Verdict.REORDERING)
        .flatMap(one -> Stream.ofNullable(one.test()))
        .anyMatch(
            test ->
                test.requests().stream().allMatch(one -> reordered.contains(one.site().number())));
  }

  /**
   * A known race also fails the tests of many hints. Those are sorted out at once, or they would
   * stand in for a missing barrier that the same hint shows in another state.
   */
  private boolean needsNoReordering(Failure failure, JobRunner runner) {
    Scenario scenario = failure.scenario();
    return scenario != null
        && scenario.reorders()
        && resultsBeside(failure)
            .map(Result::finding)
            .filter(one -> one.titles().contains(failure.crash().title()))
            .anyMatch(one -> one.verdict() == Verdict.RACE || one.verdict() == Verdict.SEQUENTIAL)
        && triageOf(failure, runner).failsAlike(failure, scenario.inOrder());
  }

  /** A cause that no verdict has settled is judged again each time its sightings have doubled. */
  private synchronized void enqueue(
      Failure failure, Path file, ProgramHistory history, boolean always) {
    String cause = failure.cause();
    boolean due = Integer.bitCount(sightings.merge(cause, 1, Integer::sum)) == 1;
    if (open.containsKey(cause) || !(due || always)) {
      discard(file);
      return;
    }
    open.put(cause, file);
    boolean urgent = titles.add(failure.crash().title()) && failure.harm() != Harm.DOUBTFUL;
    waiting.add(new Entry(failure, file, urgent, history.copy()));
  }

  /** Two guests may see one failure at once, and then share its file. */
  private synchronized void discard(Path file) {
    if (!open.containsValue(file)) {
      files.remove(file);
    }
  }

  private synchronized Optional<Entry> take(boolean urgent) {
    for (Iterator<Entry> entries = waiting.iterator(); entries.hasNext(); ) {
      Entry entry = entries.next();
      if (entry.urgent() == urgent) {
        entries.remove();
        return Optional.of(entry);
      }
    }
    return Optional.empty();
  }

  private void judge(Entry entry, JobRunner runner) {
    if (entry.urgent()) {
      String kind = entry.failure().silent() == null ? "Crash: " : "Suspected: ";
      progress.note(kind + entry.failure().crash().title() + "; judging it");
    }
    Failure failure = withNeededDrops(entry.failure(), runner);
    boolean settles = isOnlyUnusualAgain(failure) || addToKnownBarrier(failure, runner);
    if (!settles && !needsNoReordering(failure, runner)) {
      Optional<FullFinding> found = findingOf(failure, entry.history(), runner);
      found.ifPresent(full -> save(failure, full, runner));
      Verdict verdict = found.map(full -> full.finding().verdict()).orElse(Verdict.FLAKY);
      settles = verdict == Verdict.REORDERING || (verdict != Verdict.FLAKY && !failure.reorders());
    }
    close(entry, settles);
  }

  private synchronized void close(Entry entry, boolean settles) {
    String cause = entry.failure().cause();
    if (settles) {
      settled.add(cause);
    }
    open.remove(cause);
    files.remove(entry.file());
  }

  /** A failure whose test fails with its barrier back in is the intact kernel's. */
  private Failure withNeededDrops(Failure failure, JobRunner runner) {
    Scenario scenario = failure.scenario();
    Failure intact = failure.dropping(List.of());
    boolean needless =
        !failure.dropped().isEmpty()
            && scenario != null
            && triageOf(intact, runner).failsAlike(intact, scenario);
    return needless ? intact : failure;
  }

  /**
   * One missing barrier fails the tests of many hints, under several titles, and needs only one
   * full triage. A worse failure than the finding shows gets its own, and takes its place.
   */
  private boolean addToKnownBarrier(Failure failure, JobRunner runner) {
    Scenario scenario = failure.scenario();
    List<Result> known =
        resultsBeside(failure)
            .filter(one -> one.finding().verdict() == Verdict.REORDERING)
            .filter(one -> !failure.harm().exceeds(one.finding().harm()))
            .toList();
    if (scenario == null || !scenario.reorders() || known.isEmpty()) {
      return false;
    }
    List<String> causes = triageOf(failure, runner).likelyCauses(failure, scenario);
    Optional<Result> same =
        known.stream().filter(one -> causes.contains(one.finding().cause())).findFirst();
    same.ifPresent(one -> one.folder().addTitle(failure.crash().title()));
    return same.isPresent();
  }

  /** This run's results on the same kernel as the failure. */
  private Stream<Result> resultsBeside(Failure failure) {
    return results().stream().filter(one -> one.failure().dropped().equals(failure.dropped()));
  }

  private Optional<FullFinding> findingOf(
      Failure failure, ProgramHistory history, JobRunner runner) {
    Failure counted = failure.firstSeenAt(firstSeen(failure));
    Triage triage = triageOf(failure, runner);
    Optional<FullFinding> alone = triage.judge(counted);
    if (alone.filter(full -> full.finding().replays().hits() == 0).isEmpty()) {
      return alone;
    }
    return history.traceBack(counted, runner).flatMap(triage::judge).or(() -> alone);
  }

  private synchronized long firstSeen(Failure failure) {
    return firstSeenAt.getOrDefault(failure.crash().signature(), failure.tests());
  }

  /** The finding is saved before its blame is checked, since that may take a build. */
  private void save(Failure failure, FullFinding full, JobRunner runner) {
    Target kernel = targetOf(failure);
    Finding finding =
        full.finding()
            .withId(new FindingIds(target.patches()).storedOrOwn(full.finding(), workdir));
    boolean blames =
        options.blames()
            && finding.verdict() != Verdict.FLAKY
            && !(finding.kernel().changes().isEmpty() && options.heldPatches().isEmpty());
    boolean fresh = claim(finding);
    Blame unchecked =
        fresh && blames ? Blame.unknown("the run ended before that was checked") : null;
    record(new Result(failure, finding, workdir.save(full.with(finding.withBlame(unchecked)))));
    if (fresh) {
      progress.note(
          "Finding %s (%s): %s".formatted(finding.id(), finding.verdict(), finding.title()));
    }
    if (fresh && blames) {
      Blame blame =
          new BlameCheck(kernel, runner, full.with(finding), progress).check(options.heldPatches());
      finding = finding.withBlame(blame);
      workdir.save(full.with(finding));
    }
    if (finding.verdict() == Verdict.REORDERING && finding.matters()) {
      foundReordering = true;
    }
  }

  /** Says whether the finding is new to this run, or worse than it had seemed. */
  private synchronized boolean claim(Finding finding) {
    Harm known = harms.get(finding.id());
    boolean fresh = known == null || finding.harm().exceeds(known);
    if (fresh) {
      harms.put(finding.id(), finding.harm());
    }
    return fresh;
  }

  private synchronized void record(Result result) {
    results.add(result);
  }

  private Triage triageOf(Failure failure, JobRunner runner) {
    Target kernel = targetOf(failure);
    return new Triage(kernel, kernel.adopt(runner), this::addIfNewTitle, options.runs());
  }

  private Target targetOf(Failure failure) {
    return failure.dropped().isEmpty()
        ? target
        : target.dropping(
            Stream.concat(target.droppedNames().stream(), failure.dropped().stream()).toList());
  }

  /** For what a triage meets on its way, thousands of times if it meets it at all. */
  private synchronized void addIfNewTitle(Failure failure) {
    if (options.wanted().test(failure.crash()) && !titles.contains(failure.crash().title())) {
      enqueue(failure, files.add(failure), ProgramHistory.NONE, true);
    }
  }
}
