package dev.ozz.core.fuzz;

import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.generate.Comparison;
import dev.ozz.syzlang.generate.OperandSubstitution;
import dev.ozz.syzlang.program.Program;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** One guest's share of a campaign. */
final class CampaignWorker {
  /** Small, so that a discovery is followed up soon. */
  private static final int EXPLORE_BATCH = 12;

  private static final int PROFILE_BATCH = 4;
  private static final int MAX_SUBSTITUTIONS = 12;
  private static final int MAX_WAITING = 4096;

  private final Shared shared;
  private final Station station;
  private final RandomGenerator random;
  private final TimeBudget budget = new TimeBudget();
  private final InOrderRuns runs;
  private final PairFinder scout;
  private final EdgeConfirmer confirmer;
  private final CorpusAdmission admission;
  private final ProgramGenerator breeder;
  private final PairTester tester;
  private final Deque<Program> waitingForOperands = new ArrayDeque<>();

  private final Deque<PairQueue.Entry> waitingWithDoubtful = new ArrayDeque<>();
  private final Deque<PairQueue.Entry> waitingWithMove = new ArrayDeque<>();

  CampaignWorker(Station station, RandomGenerator random) {
    this.shared = station.shared();
    this.station = station;
    this.random = random;
    this.runs = new InOrderRuns(station);
    this.scout = new PairFinder(shared);
    this.confirmer = new EdgeConfirmer(shared, runs);
    this.admission = new CorpusAdmission(shared, runs);
    this.breeder = new ProgramGenerator(shared, random);
    this.tester = new PairTester(station);
  }

  /** Does one piece of the most pressing work that is within its share of the time. */
  void step() {
    shared.court().nextPostponed().ifPresent(station::report);
    for (TimeBudget.Work work : TimeBudget.Work.values()) {
      boolean urgent = work == TimeBudget.Work.ADMIT && shared.discoveries().overflows();
      long began = System.nanoTime();
      if ((urgent || budget.allows(work)) && perform(work)) {
        long took = System.nanoTime() - began;
        budget.charge(work, took);
        shared.counters().nanos.merge(work, took, Long::sum);
        return;
      }
    }
  }

  /** False if there was no such work. */
  private boolean perform(TimeBudget.Work work) {
    return switch (work) {
      case REORDER -> reorder(shared.pairs().next(true), false) || pressFocus();
      case REORDER_UNPROMISING -> reorder(shared.pairs().next(false), false);
      case REORDER_DOUBTFUL -> reorderDoubtful();
      case REORDER_MOVED -> reorder(Optional.ofNullable(waitingWithMove.poll()), false);
      case UNJUDGED -> shared.court().reopenOne(this::searchAgain);
      case SEED -> runSeed();
      case RETEST -> retest();
      case ADMIT -> admit();
      case OPERANDS -> shared.settings().has(CampaignSettings.Flag.GUIDED) && substituteOperands();
      case PROFILE -> exploreWithProfiles();
      case EXPLORE -> explore();
    };
  }

  private boolean reorder(Optional<PairQueue.Entry> next, boolean doubtful) {
    if (next.isEmpty()) {
      return false;
    }
    PairQueue.Entry entry = next.get();
    PairTester.Result result = tester.testNew(entry, doubtful);
    result.moves().forEach(move -> defer(waitingWithMove, entry.moving(move)));
    if (result.progressed()) {
      admission.forCommunication(entry);
    }
    if (result.hasDoubtful()) {
      defer(waitingWithDoubtful, entry);
    }
    return true;
  }

  /** A narrow focus soon runs out of promising pairs, and is worth the long shots. */
  private boolean pressFocus() {
    return shared.settings().focus().isNarrow()
        && (reorderDoubtful() || reorder(shared.pairs().next(false), false));
  }

  private boolean reorderDoubtful() {
    return reorder(Optional.ofNullable(waitingWithDoubtful.poll()), true);
  }

  private void searchAgain(Program program) {
    runs.run(program, Job.Option.PROFILE).ifPresent(tester::testAll);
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
    Optional<AdmissionQueue.Discovery> next = shared.discoveries().next();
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
    explore(OperandSubstitution.candidates(program, call, seen, MAX_SUBSTITUTIONS, random));
    return true;
  }

  /** A program can add no edge and still hold a new pair, which only a profile shows. */
  private boolean exploreWithProfiles() {
    List<Program> programs = breeder.next(breeder.chooseWay(), PROFILE_BATCH);
    for (InOrderRuns.Run run : runs.runAll(programs, Job.Option.COVERAGE, Job.Option.PROFILE)) {
      shared.discoveries().addAll(confirmer.newsOf(run));
      scout.offerPairs(run);
    }
    return true;
  }

  private boolean runSeed() {
    Optional<Seed> next = shared.seeds().next();
    next.ifPresent(seed -> shared.seeds().record(seed, admission.forSeed(seed.program())));
    return next.isPresent();
  }

  private boolean explore() {
    long began = System.nanoTime();
    CoverageGains.Way way = breeder.chooseWay();
    int edges = explore(breeder.next(way, EXPLORE_BATCH));
    shared.gains().tried(way, Duration.ofNanos(System.nanoTime() - began), edges);
    return true;
  }

  /** Returns how many new edges the programs gave. */
  private int explore(List<Program> programs) {
    int edges = 0;
    for (InOrderRuns.Run run : runs.runAll(programs, Job.Option.COVERAGE)) {
      List<AdmissionQueue.Discovery> news = confirmer.newsOf(run);
      shared.discoveries().addAll(news);
      edges += AdmissionQueue.edgesOf(news);
    }
    return edges;
  }
}
