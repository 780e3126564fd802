package dev.ozz.core.fuzz;

import dev.ozz.syzlang.generate.Generator;
import dev.ozz.syzlang.generate.Mutator;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Syscall;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Comes up with the next programs to run. */
final class Breeder {
  private static final double GENERATED = 0.15;
  private static final double EXTENDED = 0.6;
  private static final int MAX_ADDED_CALLS = 8;

  /** Until the corpus has this many programs, more of the new ones are made from nothing. */
  private static final double YOUNG_CORPUS = 50;

  private final Shared shared;
  private final RandomGenerator random;
  private final Generator even;
  private Generator steered;
  private int steeredBy;

  Breeder(Shared shared, RandomGenerator random) {
    this.shared = shared;
    this.random = random;
    this.even = new Generator(shared.settings().calls());
    this.steered = even;
  }

  List<Program> next(int count) {
    steer();
    return Stream.generate(this::next).limit(count).toList();
  }

  private Program next() {
    // Half stay unsteered, or the calls that are known to reach the focus would hide the rest.
    Generator generator = random.nextBoolean() ? even : steered;
    List<Program> programs = shared.corpus().programs();
    if (!shared.settings().has(Settings.Flag.GUIDED)
        || random.nextDouble() < Math.max(GENERATED, 1 - programs.size() / YOUNG_CORPUS)) {
      return generator.generate(random);
    }
    Program parent = shared.corpus().next(random);
    Mutator mutator = new Mutator(generator, shared.settings().frozen());
    return random.nextDouble() < EXTENDED
        ? mutator.extend(parent, random.nextInt(2, MAX_ADDED_CALLS + 1), random)
        : mutator.mutate(parent, programs, random);
  }

  /** Gives the calls that reach the focus as much weight as all the others together. */
  private void steer() {
    if (shared.focusMap().calls().size() > steeredBy) {
      Set<Syscall> leading = Set.copyOf(shared.focusMap().calls());
      CallSelection calls = shared.settings().calls();
      double weight = (double) calls.calls().size() / leading.size();
      steered = new Generator(calls, call -> leading.contains(call) ? weight : 1);
      steeredBy = leading.size();
    }
  }
}
