package dev.ozz.core.triage;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Progress;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.fuzz.Seed;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Decides which crashes get a triage, and keeps the findings. */
public final class TriageQueue {
  /** A crash that did not come back is heard this often for each cause. */
  private static final int MAX_HEARINGS = 2;

  /** The most of the guests' time that goes to titles which already have a verdict. */
  private static final double REHEARING_SHARE = 0.2;

  private final Triage triage;
  private final Predicate<Crash> wanted;
  private final Workdir workdir;
  private final Progress progress;
  private final long start = System.nanoTime();
  private final Map<String, Integer> hearings = new HashMap<>();
  private final Map<String, Long> firstSeenAt = new HashMap<>();
  private final Map<String, Failure> postponed = new LinkedHashMap<>();
  private final Set<FindingFolder> findings = new LinkedHashSet<>();
  private final Set<Path> unjudged = ConcurrentHashMap.newKeySet();
  private final Queue<Seed> reopened = new ConcurrentLinkedQueue<>();
  private long rehearingNanos;
  private volatile boolean foundReordering;

  public TriageQueue(Triage triage, Predicate<Crash> wanted, Workdir workdir, Progress progress) {
    this.triage = triage;
    this.wanted = wanted;
    this.workdir = workdir;
    this.progress = progress;
  }

  /** Judges the crash, unless its cause is known. Its program is on disk until that is done. */
  public void hear(Failure failure, JobRunner runner, ProgramHistory past) {
    if (!wanted.test(failure.crash())) {
      return;
    }
    // Most odd results come from plain interleavings, so they get no more time than known crashes.
    boolean known = isKnown(failure) || failure.silent() != null;
    if (!admit(failure, known)) {
      return;
    }
    if (!known) {
      progress.note("Crash: " + failure.crash().title() + "; judging it");
    }
    long began = System.nanoTime();
    String program = failure.program().text();
    Path file = workdir.unjudged().add(program);
    if (!known) {
      unjudged.add(file);
    }
    judge(failure.firstSeenAt(firstSeen(failure)), runner, past)
        .ifPresent(judged -> file(failure, judged));
    workdir.unjudged().remove(program);
    unjudged.remove(file);
    if (known) {
      charge(System.nanoTime() - began);
    }
  }

  /** Takes up the programs that crashed in an earlier run, which ended before their verdict. */
  public void reopen(List<Seed> programs) {
    reopened.addAll(programs);
  }

  /** Has one of those searched for its crash again. False if none is left. */
  public boolean reopenOne(Consumer<Program> search) {
    Seed seed = reopened.poll();
    if (seed != null) {
      search.accept(seed.program());
      FileTrees.delete(Path.of(seed.name()));
    }
    return seed != null;
  }

  /** The programs of new crashes whose triage has not ended. */
  public List<Path> unjudged() {
    return List.copyOf(unjudged);
  }

  public boolean foundReordering() {
    return foundReordering;
  }

  public synchronized List<FindingFolder> findings() {
    return List.copyOf(findings);
  }

  private Optional<FullFinding> judge(Failure failure, JobRunner runner, ProgramHistory past) {
    Optional<FullFinding> alone = triage.judge(failure, runner);
    if (alone.filter(full -> full.finding().replays().hits() == 0).isEmpty()) {
      return alone;
    }
    return past.traceBack(failure, runner)
        .flatMap(joined -> triage.judge(joined, runner))
        .or(() -> alone);
  }

  private synchronized boolean isKnown(Failure failure) {
    return firstSeenAt.putIfAbsent(failure.crash().signature(), failure.tests()) != null;
  }

  private synchronized long firstSeen(Failure failure) {
    return firstSeenAt.getOrDefault(failure.crash().signature(), failure.tests());
  }

  private synchronized boolean admit(Failure failure, boolean known) {
    int heard = hearings.getOrDefault(failure.cause(), 0);
    if (heard >= MAX_HEARINGS) {
      return false;
    }
    if (known && isOverworked()) {
      postponed.putIfAbsent(failure.cause(), failure);
      return false;
    }
    postponed.remove(failure.cause());
    hearings.put(failure.cause(), heard + 1);
    return true;
  }

  /** A crash that was put off to spare the campaign, once there is time for it. */
  public synchronized Optional<Failure> nextPostponed() {
    if (isOverworked()) {
      return Optional.empty();
    }
    Optional<Failure> next = postponed.values().stream().findFirst();
    next.ifPresent(failure -> postponed.remove(failure.cause()));
    return next;
  }

  private boolean isOverworked() {
    return rehearingNanos > REHEARING_SHARE * (double) (System.nanoTime() - start);
  }

  private synchronized void charge(long nanos) {
    rehearingNanos += nanos;
  }

  private synchronized void file(Failure failure, FullFinding full) {
    Finding finding = full.finding();
    FindingFolder folder = workdir.save(full);
    if (finding.verdict() != Verdict.FLAKY) {
      hearings.put(failure.cause(), MAX_HEARINGS);
    }
    if (findings.add(folder)) {
      progress.note(
          "Finding %s (%s): %s".formatted(finding.id(), finding.verdict(), finding.title()));
    }
    if (finding.verdict() == Verdict.REORDERING) {
      foundReordering = true;
    }
  }
}
