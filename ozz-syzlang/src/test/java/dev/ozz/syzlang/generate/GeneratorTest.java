package dev.ozz.syzlang.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.program.Variable;
import dev.ozz.syzlang.select.CallFilter;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.testing.Fixtures;
import dev.ozz.syzlang.type.Syscall;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GeneratorTest {
  private static final CallSelection ALL = Fixtures.selectAll(DescriptionLoader.embedded());
  private static final Generator GENERATOR = new Generator(ALL);

  private static List<Call> calls(Generator generator, long seed, int programs) {
    RandomGenerator random = new SplittableRandom(seed);
    return Stream.generate(() -> generator.generate(random))
        .limit(programs)
        .flatMap(program -> program.calls().stream())
        .toList();
  }

  @Test
  void aSeedFixesThePrograms() {
    assertThat(Program.of(calls(new Generator(ALL), 5, 20)))
        .isEqualTo(Program.of(calls(GENERATOR, 5, 20)))
        .isNotEqualTo(Program.of(calls(GENERATOR, 6, 20)));
  }

  @Test
  void reachesEveryCall() {
    assertThat(calls(GENERATOR, 1, 10_000).stream().map(Call::syscall).collect(Collectors.toSet()))
        .containsAll(ALL.calls());
  }

  @Test
  void resourcesNearlyAlwaysComeFromACallAndAlwaysFit() {
    List<Value.Handle> inputs =
        calls(GENERATOR, 1, 1000).stream()
            .flatMap(call -> call.arguments().stream())
            .filter(value -> value instanceof Value.Handle handle && !handle.type().optional())
            .map(Value.Handle.class::cast)
            .toList();
    List<Value.Handle> bound = inputs.stream().filter(handle -> handle.use() != null).toList();
    assertThat(bound.size()).isGreaterThan(inputs.size() * 95 / 100);
    assertThat(bound)
        .allMatch(handle -> handle.use().variable().kind().fits(handle.type().resource()));
  }

  @Test
  void aWeightSteersTheChoiceOfCalls() {
    Predicate<Call> locks = call -> call.syscall().name().equals("flock");
    Generator steered = new Generator(ALL, call -> call.name().equals("flock") ? 100 : 1);
    assertThat(calls(steered, 1, 500).stream().filter(locks).count())
        .isGreaterThan(5 * calls(GENERATOR, 1, 500).stream().filter(locks).count());
  }

  @Test
  void extendingAddsACallOnWhatTheProgramHolds() {
    Program start = Fixtures.program("getcwd(0, 0)\nr0 = eventfd2(0, 0)");
    Variable counter = start.calls().get(1).result();
    RandomGenerator random = new SplittableRandom(1);
    long related =
        Stream.generate(() -> new Mutator(GENERATOR).extend(start, 1, random))
            .limit(200)
            .filter(program -> program.usedVariables().contains(counter))
            .count();
    assertThat(related).isGreaterThan(190);
  }

  @Test
  void mutationLeavesTheArgumentsOfAFrozenCallAlone() {
    Program start = Fixtures.program("eventfd2(0x77, 0x77)");
    Syscall frozen = start.calls().get(0).syscall();
    CallFilter others = new CallFilter(List.of(), List.of(frozen.name()), Set.of());
    Generator generator = new Generator(CallSelection.of(ALL.descriptions(), others));
    Mutator mutator = new Mutator(generator, Set.of(frozen));
    RandomGenerator random = new SplittableRandom(1);
    assertThat(
            Stream.generate(() -> mutator.mutate(start, List.of(), random))
                .limit(200)
                .flatMap(program -> program.lines().stream())
                .filter(line -> line.contains("eventfd2")))
        .isNotEmpty()
        .allMatch(line -> line.endsWith("eventfd2(0x77, 0x77)"));
  }
}
