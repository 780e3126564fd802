package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Syscall;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/** Makes random programs whose calls work on each other's resources. */
public final class Generator {
  private static final int FEWEST_CALLS = 4;
  private static final int MOST_CALLS = 12;

  private final CallIndex index;

  public Generator(CallSelection selection) {
    this(selection, call -> 1);
  }

  /** Picks calls in proportion to their weights, which must be positive. */
  public Generator(CallSelection selection, ToDoubleFunction<Syscall> weight) {
    this.index = new CallIndex(selection, weight);
  }

  /** A short program. */
  public Program generate(RandomGenerator random) {
    return generate(random, new RandomChoices(random).between(FEWEST_CALLS, MOST_CALLS));
  }

  /** A program of this many calls, or a few more if the last one lacks inputs. */
  public Program generate(RandomGenerator random, int calls) {
    ProgramBuilder builder = builder(new RandomChoices(random), List.of(), List.of());
    while (builder.size() < Math.min(calls, Program.MAX_CALLS)) {
      builder.addCall();
    }
    return builder.build();
  }

  ProgramBuilder builder(RandomChoices choices, List<Call> earlier, List<Call> later) {
    return new ProgramBuilder(index, choices, earlier, later);
  }
}
