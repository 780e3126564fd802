package dev.ozz.core.fuzz;

import dev.ozz.core.model.TestThread;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Resources;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.generate.Minimizer;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Cuts a program down to what its news needs, and keeps it. */
final class CorpusAdmission {
  /** A program that reordered something new is worth as much as one with this many new edges. */
  private static final int EDGES_OF_A_REORDERING = 4;

  /** See {@link TypicalTime#costOf}. */
  private static final double TOO_DEAR_TO_MINIMISE = 12;

  private final InOrderRuns runs;
  private final Corpus corpus;
  private final PairFinder finder;
  private final EdgeConfirmer confirmer;

  /** What became of a seed. */
  record SeedResult(SeedQueue.Fate fate, boolean inFocus) {}

  CorpusAdmission(InOrderRuns runs, Corpus corpus, PairFinder finder, EdgeConfirmer confirmer) {
    this.runs = runs;
    this.corpus = corpus;
    this.finder = finder;
    this.confirmer = confirmer;
  }

  /** The program that entered the corpus for these edges; the call in question is its last. */
  Optional<Program> forEdges(AdmissionQueue.Discovery discovery) {
    Program program = discovery.program();
    // Most news needs only the call and its resources.
    Program sliced = slice(program, 0);
    Program start = sliced.size() == program.size() || gives(sliced, discovery) ? sliced : program;
    if (discovery.cost() > TOO_DEAR_TO_MINIMISE) {
      // Minimising it, or breeding from it, would take the time of hundreds of others.
      keep(start, 1, discovery.cost());
      return Optional.empty();
    }
    List<Integer> needed = neededByLast(start).stream().boxed().toList();
    Program minimal = minimize(start, needed, smaller -> gives(smaller.program(), discovery));
    return Optional.of(minimal).filter(one -> keep(one, discovery.credit(), discovery.cost()));
  }

  /** Keeps a pair that reordered something new, which its edges alone might not have earned. */
  void forCommunication(PairQueue.Entry entry) {
    if (corpus.contains(entry.program())) {
      return;
    }
    keep(
        minimize(
            upToPair(entry),
            entry.pair().ownCalls(),
            smaller -> communication(entry.pair(), smaller).containsAll(entry.news())),
        EDGES_OF_A_REORDERING,
        entry.cost());
  }

  /**
   * For a pair that did not give the hint that it promised. The calls between its two run ahead of
   * it, and may have left another state than the one that showed the hint.
   */
  void offerWithoutCallsBetween(PairQueue.Entry entry) {
    Program program = upToPair(entry);
    Program sliced = slice(program, entry.pair().first() + 1);
    if (sliced.size() < program.size()) {
      runs.run(sliced, finder.options(paceFor(entry.pair()))).ifPresent(finder::offerPairsOfCorpus);
    }
  }

  /** Keeps a program whose edges are stable as it stands, since its author chose every call. */
  SeedResult forSeed(Program program) {
    Optional<InOrderRuns.Run> first =
        runs.run(program, finder.optionsOfCorpus(Job.Option.COVERAGE));
    if (first.isEmpty()) {
      return new SeedResult(SeedQueue.Fate.CRASHED, true);
    }
    boolean inFocus = finder.offerPairs(first.get());
    int stable = AdmissionQueue.edgesOf(confirmer.newsOf(first.get()));
    if (stable == 0) {
      return new SeedResult(SeedQueue.Fate.NOTHING_NEW, inFocus);
    }
    corpus.add(program, inFocus, stable, first.get().cost());
    finder.noteForJoins(program, first.get());
    return new SeedResult(SeedQueue.Fate.KEPT, inFocus);
  }

  private boolean keep(Program program, int newEdges, double cost) {
    if (corpus.contains(program)) {
      return false;
    }
    // A call may race with itself, and minimising leaves no second one.
    Optional<InOrderRuns.Run> run =
        runs.run(program.repeatingLast(), finder.optionsOfCorpus())
            .or(() -> runs.run(program, finder.optionsOfCorpus()));
    boolean inFocus = run.map(finder::offerPairsOfCorpus).orElse(false);
    run.ifPresent(profiled -> finder.noteForJoins(program, profiled));
    return corpus.add(program, inFocus, newEdges, cost);
  }

  private static Program minimize(
      Program program, List<Integer> tracked, Predicate<Minimizer.Candidate> holds) {
    return Minimizer.minimize(program, tracked, Minimizer.Effort.CALLS, holds).program();
  }

  /** The program without those of its calls, from {@code from} on, that its last does not need. */
  private static Program slice(Program program, int from) {
    BitSet needed = neededByLast(program);
    Program sliced = program;
    for (int call = program.size() - 1; call >= from; call--) {
      sliced = needed.get(call) ? sliced : sliced.without(call);
    }
    return sliced;
  }

  private static BitSet neededByLast(Program program) {
    return Resources.neededBy(Lowering.lower(program), program.size() - 1);
  }

  private boolean gives(Program program, AdmissionQueue.Discovery discovery) {
    return runs.run(program, InOrderRuns.forEdges(discovery.hurried()))
        .filter(
            run -> new IntOpenHashSet(run.edges(program.size() - 1)).containsAll(discovery.edges()))
        .isPresent();
  }

  /** Two calls show what they share without a wait for timers. */
  private static Job.Option[] paceFor(CallPair pair) {
    return pair.isDeferred() ? new Job.Option[0] : new Job.Option[] {Job.Option.HURRIED};
  }

  private static Program upToPair(PairQueue.Entry entry) {
    return entry.program().prefix(Math.min(entry.pair().second() + 1, entry.program().size()));
  }

  private LongSet communication(CallPair pair, Minimizer.Candidate smaller) {
    List<TestThread> threads =
        pair.in(TestProgram.of(smaller.program()), smaller.kept(), Map.of()).threads();
    return runs.run(smaller.program(), finder.options(paceFor(pair))).stream()
        .flatMap(run -> run.profiled().candidates().stream())
        .filter(one -> List.of(one.first(), one.second()).equals(threads))
        .findFirst()
        .map(one -> one.trace0().communicationWith(one.trace1()))
        .orElse(LongSet.of());
  }
}
