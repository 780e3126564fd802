package dev.ozz.core.fuzz;

import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.generate.Comparison;
import dev.ozz.syzlang.generate.OperandSubstitution;
import dev.ozz.syzlang.program.Program;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** One guest's share of a campaign. */
final class Worker {
  /** Small, so that a discovery is followed up soon. */
  private static final int EXPLORE_BATCH = 12;

  private static final int PROFILE_BATCH = 4;
  private static final int MAX_SUBSTITUTIONS = 12;
  private static final int MAX_WAITING = 4096;

  private final Shared shared;
  private final Station station;
  private final RandomGenerator random;
  private final Budget budget = new Budget();
  private final InOrderRuns runs;
  private final Scout scout;
  private final Admission admission;
  private final Breeder breeder;
  private final PairTester tester;
  private final Deque<Program> waitingForOperands = new ArrayDeque<>();

  private final Deque<PairQueue.Entry> waitingWithDoubtful = new ArrayDeque<>();

  Worker(Station station, RandomGenerator random) {
    this.shared = station.shared();
    this.station = station;
    this.random = random;
    this.runs = new InOrderRuns(station);
    this.scout = new Scout(shared);
    this.admission = new Admission(shared, runs);
    this.breeder = new Breeder(shared, random);
    this.tester = new PairTester(station);
  }

  /** Does one piece of the most pressing work that is within its share of the time. */
  void step() {
    shared.court().nextPostponed().ifPresent(station::report);
    for (Budget.Work work : Budget.Work.values()) {
      boolean urgent = work == Budget.Work.ADMIT && shared.discoveries().overflows();
      long began = System.nanoTime();
      if ((urgent || budget.allows(work)) && perform(work)) {
        budget.charge(work, System.nanoTime() - began);
        return;
      }
    }
  }

  /** False if there was no such work. */
  private boolean perform(Budget.Work work) {
    return switch (work) {
      case REORDER -> reorder(shared.pairs().next(false), false);
      case REORDER_DEPENDENT -> reorder(shared.pairs().next(true), false);
      case REORDER_DOUBTFUL -> reorder(Optional.ofNullable(waitingWithDoubtful.poll()), true);
      case SEED -> runSeed();
      case RETEST -> retest();
      case ADMIT -> admit();
      case OPERANDS -> shared.settings().has(Settings.Flag.GUIDED) && substituteOperands();
      case PROFILE -> exploreWithProfiles();
      case EXPLORE -> explore(breeder.next(EXPLORE_BATCH));
    };
  }

  private boolean reorder(Optional<PairQueue.Entry> next, boolean doubtful) {
    if (next.isEmpty()) {
      return false;
    }
    PairQueue.Entry entry = next.get();
    PairTester.Result result = tester.testNew(entry.program(), entry.pair(), doubtful);
    if (result.progressed()) {
      admission.forCommunication(entry);
    }
    if (result.hasDoubtful()) {
      defer(waitingWithDoubtful, entry);
    }
    return true;
  }

  /** The newest comes first, and the oldest is dropped when too many wait. */
  private static <T> void defer(Deque<T> waiting, T work) {
    waiting.addFirst(work);
    if (waiting.size() > MAX_WAITING) {
      waiting.removeLast();
    }
  }

  private boolean retest() {
    List<Program> corpus = shared.corpus().programs();
    if (corpus.isEmpty()) {
      return false;
    }
    Program program = corpus.get(random.nextInt(corpus.size()));
    if (program.size() < 2) {
      return false;
    }
    tester.retest(program, random);
    return true;
  }

  private boolean admit() {
    Optional<Discoveries.Discovery> next = shared.discoveries().next();
    next.flatMap(admission::forEdges).ifPresent(program -> defer(waitingForOperands, program));
    return next.isPresent();
  }

  /** Puts values that the kernel compared with into the last call of a new corpus program. */
  private boolean substituteOperands() {
    Program program = waitingForOperands.poll();
    if (program == null) {
      return false;
    }
    int call = program.size() - 1;
    List<Comparison> seen =
        runs.run(program, Job.Option.COMPARISONS).stream()
            .flatMap(run -> run.result().calls().get(call).comparisons().stream())
            .map(one -> new Comparison(one.first(), one.second(), one.size(), one.constant()))
            .toList();
    return explore(OperandSubstitution.candidates(program, call, seen, MAX_SUBSTITUTIONS, random));
  }

  /** A program can add no edge and still hold a new pair, which only a profile shows. */
  private boolean exploreWithProfiles() {
    List<Program> programs = breeder.next(PROFILE_BATCH);
    for (InOrderRuns.Run run : runs.runAll(programs, Job.Option.COVERAGE, Job.Option.PROFILE)) {
      shared.discoveries().addAll(scout.claimEdges(run));
      scout.offerPairs(run);
    }
    return true;
  }

  private boolean runSeed() {
    Optional<Seed> next = shared.seeds().next();
    next.ifPresent(seed -> shared.seeds().record(seed, admission.forSeed(seed.program())));
    return next.isPresent();
  }

  private boolean explore(List<Program> programs) {
    for (InOrderRuns.Run run : runs.runAll(programs, Job.Option.COVERAGE)) {
      shared.discoveries().addAll(scout.claimEdges(run));
    }
    return true;
  }
}
