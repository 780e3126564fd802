package dev.ozz.core.fuzz;

import dev.ozz.core.pair.Resources;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.generate.Minimizer;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Cuts a program down to what its news needs, and keeps it. */
final class CorpusAdmission {
  /** A program that reordered something new is worth as much as one with this many new edges. */
  private static final int EDGES_OF_A_REORDERING = 16;

  private final Shared shared;
  private final InOrderRuns runs;
  private final PairFinder scout;
  private final EdgeConfirmer confirmer;

  CorpusAdmission(Shared shared, InOrderRuns runs) {
    this.shared = shared;
    this.runs = runs;
    this.scout = new PairFinder(shared);
    this.confirmer = new EdgeConfirmer(shared, runs);
  }

  /** The program that entered the corpus for these edges; the call in question is its last. */
  Optional<Program> forEdges(AdmissionQueue.Discovery discovery) {
    Program program = discovery.program();
    // Most news needs only the call and its resources.
    Program sliced = slice(program);
    Program start = sliced.size() == program.size() || gives(sliced, discovery) ? sliced : program;
    if (discovery.slow()) {
      // Minimising it, or breeding from it, would take the time of hundreds of others.
      keep(start, 1);
      return Optional.empty();
    }
    Program minimal =
        minimize(start, List.of(start.size() - 1), smaller -> gives(smaller.program(), discovery));
    return Optional.of(minimal).filter(one -> keep(one, discovery.edges().size()));
  }

  /** Keeps a pair that reordered something new, which its edges alone might not have earned. */
  void forCommunication(PairQueue.Entry entry) {
    if (shared.corpus().contains(entry.program())) {
      return;
    }
    keep(
        minimize(
            entry.program().prefix(entry.pair().second() + 1),
            List.of(entry.pair().first(), entry.pair().second()),
            smaller -> communication(smaller).containsAll(entry.news())),
        EDGES_OF_A_REORDERING);
  }

  /** Keeps a program whose edges are stable as it stands, since its author chose every call. */
  SeedQueue.Fate forSeed(Program program) {
    Optional<InOrderRuns.Run> first = runs.run(program, Job.Option.COVERAGE, Job.Option.PROFILE);
    if (first.isEmpty()) {
      return SeedQueue.Fate.CRASHED;
    }
    boolean inFocus = scout.offerPairs(first.get());
    int stable = AdmissionQueue.edgesOf(confirmer.newsOf(first.get()));
    if (stable == 0) {
      return SeedQueue.Fate.NOTHING_NEW;
    }
    shared.corpus().add(program, inFocus, stable);
    return SeedQueue.Fate.KEPT;
  }

  private boolean keep(Program program, int newEdges) {
    if (shared.corpus().contains(program)) {
      return false;
    }
    // A call may race with itself, and minimising leaves no second one.
    boolean inFocus =
        runs.run(program.repeatingLast(), Job.Option.PROFILE)
            .or(() -> runs.run(program, Job.Option.PROFILE))
            .map(scout::offerPairs)
            .orElse(false);
    return shared.corpus().add(program, inFocus, newEdges);
  }

  private static Program minimize(
      Program program, List<Integer> tracked, Predicate<Minimizer.Candidate> holds) {
    return Minimizer.minimize(program, tracked, Minimizer.Effort.CALLS, holds).program();
  }

  private static Program slice(Program program) {
    BitSet needed = Resources.neededBy(Lowering.lower(program), program.size() - 1);
    Program sliced = program;
    for (int call = program.size() - 1; call >= 0; call--) {
      sliced = needed.get(call) ? sliced : sliced.without(call);
    }
    return sliced;
  }

  private boolean gives(Program program, AdmissionQueue.Discovery discovery) {
    return runs.run(program, Job.Option.COVERAGE)
        .filter(
            run -> new IntOpenHashSet(run.edges(program.size() - 1)).containsAll(discovery.edges()))
        .isPresent();
  }

  private LongSet communication(Minimizer.Candidate candidate) {
    List<Integer> pair = candidate.kept();
    return runs.run(candidate.program(), Job.Option.PROFILE)
        .map(run -> run.trace(pair.get(0)).communicationWith(run.trace(pair.get(1))))
        .orElse(LongSet.of());
  }
}
