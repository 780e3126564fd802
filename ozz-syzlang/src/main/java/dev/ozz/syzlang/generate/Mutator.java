package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Place;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.type.CallAttribute;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Syscall;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Makes a new program from an old one by inserting, removing, splicing and changing arguments. */
public final class Mutator {
  /** The longer a program is than this, the likelier a step is to shorten it. */
  private static final int COMFORTABLE_CALLS = 14;

  private static final int MAX_STEPS = 8;

  private final Generator generator;
  private final Set<Syscall> frozen;

  public Mutator(Generator generator) {
    this(generator, Set.of());
  }

  /** The arguments of {@code frozen} calls are never changed. */
  public Mutator(Generator generator, Set<Syscall> frozen) {
    this.generator = generator;
    this.frozen = Set.copyOf(frozen);
  }

  /** Makes one change or a few. Calls for splicing come from {@code corpus}, which may be empty. */
  public Program mutate(Program program, List<Program> corpus, RandomGenerator random) {
    RandomChoices choices = new RandomChoices(random);
    Program current = program;
    int steps = 0;
    do {
      current = step(current, corpus, choices);
    } while (++steps < MAX_STEPS && choices.percent(50));
    return current;
  }

  /** Inserts this many calls, each of which works on a resource that the program already holds. */
  public Program extend(Program program, int calls, RandomGenerator random) {
    RandomChoices choices = new RandomChoices(random);
    Program current = program;
    for (int i = 0; i < calls; i++) {
      int unusable = 0;
      while (unusable < current.size() && current.calls().get(unusable).defined().isEmpty()) {
        unusable++;
      }
      int position = Math.max(unusable + 1, latePosition(current.size(), choices));
      ProgramBuilder builder = builderAt(current, Math.min(position, current.size()), choices);
      builder.addRelatedCall();
      current = builder.build();
    }
    return current;
  }

  /** Adds a call at the end, on a resource that the program already holds. */
  public Program append(Program program, RandomGenerator random) {
    ProgramBuilder builder = builderAt(program, program.size(), new RandomChoices(random));
    builder.addRelatedCall();
    return builder.build();
  }

  private Program step(Program program, List<Program> corpus, RandomChoices choices) {
    int size = program.size();
    if (size > 1 && choices.percent(8 + 4 * Math.max(0, size - COMFORTABLE_CALLS))) {
      return program.without(choices.below(size));
    }
    int roll = choices.below(100);
    if (roll < 12 && !corpus.isEmpty()) {
      return Splice.into(program, latePosition(size, choices), choices.pick(corpus), choices);
    }
    return roll < 62 || size == 0 ? insert(program, choices) : changeArgument(program, choices);
  }

  /** A later call has more resources to work on. */
  private static int latePosition(int size, RandomChoices choices) {
    return Math.max(choices.below(size + 1), choices.between(Math.min(size, 1), size));
  }

  private Program insert(Program program, RandomChoices choices) {
    ProgramBuilder builder = builderAt(program, latePosition(program.size(), choices), choices);
    builder.addCall();
    return builder.build();
  }

  private ProgramBuilder builderAt(Program program, int position, RandomChoices choices) {
    List<Call> calls = program.calls();
    return generator.builder(
        choices, calls.subList(0, position), calls.subList(position, calls.size()));
  }

  private Program changeArgument(Program program, RandomChoices choices) {
    List<Call> calls = program.calls();
    int position = choices.below(calls.size());
    Call call = calls.get(position);
    List<Place> places = call.places().stream().filter(p -> ValueMutator.weight(p) > 0).toList();
    if (places.isEmpty()
        || frozen.contains(call.syscall())
        || call.syscall().is(CallAttribute.NO_GENERATE)) {
      return insert(program, choices);
    }
    Place place = choices.pick(places, ValueMutator::weight);
    ProgramBuilder builder =
        generator.builder(
            choices, calls.subList(0, position), calls.subList(position + 1, calls.size()));
    ValueGenerator values = builder.values(null);
    Call changed = place.replace(new ValueMutator(choices, values).mutate(place));
    builder.finish(changed, values, !(place.value().type() instanceof ScalarType.Length));
    return builder.build();
  }
}
