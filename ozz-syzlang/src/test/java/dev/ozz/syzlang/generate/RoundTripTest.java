package dev.ozz.syzlang.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.testing.Fixtures;
import dev.ozz.syzlang.text.ParsedProgram;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Descriptions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Generated and mutated programs must stay valid, and mean the same after write-then-read. */
class RoundTripTest {
  private static final int POOL = 50;
  private static final Descriptions EVERY_TYPE = Fixtures.everyType();

  @Property(tries = 30, seed = "1")
  void everyKindOfType(@ForAll long seed) {
    roundTrips(EVERY_TYPE, seed, 50);
  }

  @Test
  void embeddedDescriptions() {
    roundTrips(DescriptionLoader.embedded(), 1, 1000);
  }

  @Test
  void syzkallersDescriptions() {
    roundTrips(Fixtures.syzkaller(), 1, 500);
  }

  @Test
  @Tag("long")
  void aHundredThousandOfEach() {
    roundTrips(DescriptionLoader.embedded(), 2, 100_000);
    roundTrips(EVERY_TYPE, 2, 100_000);
    roundTrips(Fixtures.syzkaller(), 2, 100_000);
  }

  private static void roundTrips(Descriptions descriptions, long seed, int count) {
    RandomGenerator random = new SplittableRandom(seed);
    Generator generator = new Generator(Fixtures.selectAll(descriptions));
    Mutator mutator = new Mutator(generator);
    List<Program> pool = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Program program =
          i % 3 == 0
              ? generator.generate(random)
              : mutator.mutate(pool.get(random.nextInt(pool.size())), pool, random);
      try {
        check(descriptions, program);
        if (i % 10 == 0) {
          check(descriptions, program.repeatingLast());
        }
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("program " + i + " of seed " + seed + ":\n" + program, e);
      }
      pool.add(program);
      if (pool.size() > POOL) {
        pool.remove(random.nextInt(POOL));
      }
    }
  }

  private static void check(Descriptions descriptions, Program program) {
    assertThat(program.size()).isBetween(1, Program.MAX_CALLS);
    ParsedProgram read = Fixtures.parse(descriptions, program.text());
    assertThat(read.repairs())
        .allMatch(repair -> repair.endsWith(ProgramParser.FILLS_WITH_DEFAULTS));
    assertThat(read.program().text()).isEqualTo(program.text());
    assertThat(effects(read.program())).isEqualTo(effects(program));
  }

  /** All that the executor would do, in a form that compares by content. */
  private static List<Object> effects(Program program) {
    List<Object> effects = new ArrayList<>();
    for (ExecutableCall call : Lowering.lower(program).calls()) {
      effects.addAll(List.of(call.name(), call.arguments(), call.resultSlot(), call.reads()));
      for (MemoryWrite write : call.writes()) {
        effects.add(
            write instanceof MemoryWrite.Bytes bytes
                ? List.of(bytes.address(), ByteBuffer.wrap(bytes.data()))
                : write);
      }
    }
    return effects;
  }
}
