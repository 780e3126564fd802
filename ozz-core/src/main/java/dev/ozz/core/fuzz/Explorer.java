package dev.ozz.core.fuzz;

import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.generate.Comparison;
import dev.ozz.syzlang.generate.OperandSubstitution;
import dev.ozz.syzlang.program.Program;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** One guest's share of growing the corpus. Each method does one piece of work, if there is any. */
final class Explorer {
  /** Small, so that a discovery is followed up soon. */
  private static final int EXPLORE_BATCH = 12;

  private static final int PROFILE_BATCH = 4;
  private static final int MAX_SUBSTITUTIONS = 12;
  private static final int DRY_AFTER_PROGRAMS = 300;
  private static final int DRY_FRACTION = 10;

  private final InOrderRuns runs;
  private final ProgramGenerator generator;
  private final EdgeConfirmer confirmer;
  private final PairFinder finder;
  private final CorpusAdmission admission;
  private final AdmissionQueue discoveries;
  private final CoverageGains gains;
  private final RandomGenerator random;
  private final WaitExplorer waits;
  private final NewestFirst<Program> waitingForOperands = new NewestFirst<>();
  private long explored;
  private long sinceNews;

  Explorer(
      InOrderRuns runs,
      ProgramGenerator generator,
      EdgeConfirmer confirmer,
      PairFinder finder,
      CorpusAdmission admission,
      AdmissionQueue discoveries,
      CoverageGains gains,
      RandomGenerator random) {
    this.runs = runs;
    this.generator = generator;
    this.confirmer = confirmer;
    this.finder = finder;
    this.admission = admission;
    this.discoveries = discoveries;
    this.gains = gains;
    this.random = random;
    this.waits =
        new WaitExplorer(runs, generator, finder, run -> discoveries.addAll(confirmer.newsOf(run)));
  }

  /** Whether admitting programs should come before finding more. */
  boolean isBehind() {
    return discoveries.overflows();
  }

  /** Whether exploring has stopped giving anything new. Gaps grow as a campaign gets older. */
  boolean isDry() {
    return sinceNews >= Math.max(DRY_AFTER_PROGRAMS, explored / DRY_FRACTION);
  }

  boolean admit() {
    Optional<AdmissionQueue.Discovery> next = discoveries.next();
    Optional<Program> admitted = next.flatMap(admission::forEdges);
    admitted.ifPresent(waitingForOperands::add);
    admitted.ifPresent(waits::add);
    return next.isPresent();
  }

  boolean exploreJoins() {
    Optional<InOrderRuns.Run> joined = finder.offerJoined();
    joined.ifPresent(run -> discoveries.addAll(confirmer.newsOf(run)));
    return joined.isPresent();
  }

  boolean exploreWaits() {
    return waits.explore();
  }

  /** Puts values that the kernel compared with into the last call of a new corpus program. */
  boolean substituteOperands() {
    Optional<Program> next = waitingForOperands.poll();
    next.ifPresent(
        program -> {
          int call = program.size() - 1;
          List<Comparison> seen =
              runs.run(program, Job.Option.COMPARISONS, Job.Option.HURRIED).stream()
                  .flatMap(run -> run.result().calls().get(call).comparisons().stream())
                  .map(one -> new Comparison(one.first(), one.second(), one.size(), one.constant()))
                  .toList();
          explore(OperandSubstitution.candidates(program, call, seen, MAX_SUBSTITUTIONS, random));
        });
    return next.isPresent();
  }

  /** A program can add no edge and still hold a new pair or state, which only a profile shows. */
  boolean exploreWithProfiles() {
    List<Program> programs = generator.next(generator.chooseWay(), PROFILE_BATCH);
    for (InOrderRuns.Run run : runs.runAll(programs, finder.options(Job.Option.COVERAGE))) {
      discoveries.addAll(confirmer.newsOf(run));
      finder.offerPairs(run);
    }
    return true;
  }

  boolean explore() {
    long began = System.nanoTime();
    CoverageGains.Way way = generator.chooseWay();
    int edges = explore(generator.next(way, EXPLORE_BATCH));
    gains.tried(way, Duration.ofNanos(System.nanoTime() - began), edges);
    return true;
  }

  /** Returns what the programs' new edges count for. */
  private int explore(List<Program> programs) {
    int edges = 0;
    for (InOrderRuns.Run run : runs.runAll(programs, InOrderRuns.forEdges(true))) {
      List<AdmissionQueue.Discovery> news = confirmer.newsOf(run);
      discoveries.addAll(news);
      edges += news.stream().mapToInt(AdmissionQueue.Discovery::credit).sum();
    }
    explored += programs.size();
    sinceNews = edges > 0 ? 0 : sinceNews + programs.size();
    return edges;
  }
}
