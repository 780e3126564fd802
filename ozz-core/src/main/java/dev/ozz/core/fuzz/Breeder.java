package dev.ozz.core.fuzz;

import dev.ozz.syzlang.generate.Generator;
import dev.ozz.syzlang.generate.Mutator;
import dev.ozz.syzlang.program.Program;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Comes up with the next programs to run. */
final class Breeder {
  private static final double GENERATED = 0.15;
  private static final double EXTENDED = 0.6;
  private static final int MAX_ADDED_CALLS = 8;

  /** Until the corpus has this many programs, more of the new ones are made from nothing. */
  private static final double YOUNG_CORPUS = 50;

  private final Generator generator;
  private final Mutator mutator;
  private final Corpus corpus;
  private final RandomGenerator random;

  Breeder(Generator generator, Corpus corpus, RandomGenerator random) {
    this.generator = generator;
    this.mutator = new Mutator(generator);
    this.corpus = corpus;
    this.random = random;
  }

  List<Program> next(int count) {
    return Stream.generate(this::next).limit(count).toList();
  }

  private Program next() {
    List<Program> programs = corpus.programs();
    if (random.nextDouble() < Math.max(GENERATED, 1 - programs.size() / YOUNG_CORPUS)) {
      return generator.generate(random);
    }
    Program parent = corpus.next();
    return random.nextDouble() < EXTENDED
        ? mutator.extend(parent, random.nextInt(2, MAX_ADDED_CALLS + 1), random)
        : mutator.mutate(parent, programs, random);
  }
}
