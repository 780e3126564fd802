package dev.ozz.core.fuzz;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Progress;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.report.Dossier;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.triage.Incident;
import dev.ozz.core.triage.Triage;
import dev.ozz.core.trial.Bench;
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
final class Court {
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
  private final Map<String, Incident> postponed = new LinkedHashMap<>();
  private final Set<FindingFolder> findings = new LinkedHashSet<>();
  private final Set<Path> unjudged = ConcurrentHashMap.newKeySet();
  private final Queue<Seed> reopened = new ConcurrentLinkedQueue<>();
  private long rehearingNanos;
  private volatile boolean foundReordering;

  Court(Triage triage, Predicate<Crash> wanted, Workdir workdir, Progress progress) {
    this.triage = triage;
    this.wanted = wanted;
    this.workdir = workdir;
    this.progress = progress;
  }

  /** Judges the crash, unless its cause is known. Its program is on disk until that is done. */
  void hear(Incident incident, Bench bench, Hindsight past) {
    if (!wanted.test(incident.crash())) {
      return;
    }
    // Most odd results come from plain interleavings, so they get no more time than known crashes.
    boolean known = isKnown(incident) || incident.silent() != null;
    if (!admit(incident, known)) {
      return;
    }
    if (!known) {
      progress.note("Crash: " + incident.crash().title() + "; judging it");
    }
    long began = System.nanoTime();
    String program = incident.program().text();
    Path file = workdir.unjudged().add(program);
    if (!known) {
      unjudged.add(file);
    }
    judge(incident.firstSeenAt(firstSeen(incident)), bench, past)
        .ifPresent(judged -> file(incident, judged));
    workdir.unjudged().remove(program);
    unjudged.remove(file);
    if (known) {
      charge(System.nanoTime() - began);
    }
  }

  /** Takes up the programs that crashed in an earlier run, which ended before their verdict. */
  void reopen(List<Seed> programs) {
    reopened.addAll(programs);
  }

  /** Has one of those searched for its crash again. False if none is left. */
  boolean reopenOne(Consumer<Program> search) {
    Seed seed = reopened.poll();
    if (seed != null) {
      search.accept(seed.program());
      FileTrees.delete(Path.of(seed.name()));
    }
    return seed != null;
  }

  /** The programs of new crashes whose triage has not ended. */
  List<Path> unjudged() {
    return List.copyOf(unjudged);
  }

  boolean foundReordering() {
    return foundReordering;
  }

  synchronized List<FindingFolder> findings() {
    return List.copyOf(findings);
  }

  private Optional<Dossier> judge(Incident incident, Bench bench, Hindsight past) {
    Optional<Dossier> alone = triage.judge(incident, bench);
    if (alone.filter(dossier -> dossier.finding().replays().hits() == 0).isEmpty()) {
      return alone;
    }
    return past.traceBack(incident, bench)
        .flatMap(joined -> triage.judge(joined, bench))
        .or(() -> alone);
  }

  private synchronized boolean isKnown(Incident incident) {
    return firstSeenAt.putIfAbsent(incident.crash().signature(), incident.tests()) != null;
  }

  private synchronized long firstSeen(Incident incident) {
    return firstSeenAt.getOrDefault(incident.crash().signature(), incident.tests());
  }

  private synchronized boolean admit(Incident incident, boolean known) {
    int heard = hearings.getOrDefault(incident.cause(), 0);
    if (heard >= MAX_HEARINGS) {
      return false;
    }
    if (known && isOverworked()) {
      postponed.putIfAbsent(incident.cause(), incident);
      return false;
    }
    postponed.remove(incident.cause());
    hearings.put(incident.cause(), heard + 1);
    return true;
  }

  /** A crash that was put off to spare the campaign, once there is time for it. */
  synchronized Optional<Incident> nextPostponed() {
    if (isOverworked()) {
      return Optional.empty();
    }
    Optional<Incident> next = postponed.values().stream().findFirst();
    next.ifPresent(incident -> postponed.remove(incident.cause()));
    return next;
  }

  private boolean isOverworked() {
    return rehearingNanos > REHEARING_SHARE * (double) (System.nanoTime() - start);
  }

  private synchronized void charge(long nanos) {
    rehearingNanos += nanos;
  }

  private synchronized void file(Incident incident, Dossier dossier) {
    Finding finding = dossier.finding();
    FindingFolder folder = workdir.save(dossier);
    if (finding.verdict() != Verdict.FLAKY) {
      hearings.put(incident.cause(), MAX_HEARINGS);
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
