package dev.ozz.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Syscall;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class YieldsTest {
  private final Yields yields = new Yields();
  private final Random random = new Random(1);

  /** Explores for a while, where only one way finds anything. Returns each way's turns. */
  private Map<Yields.Way, Integer> explore(Yields.Way paying) {
    Map<Yields.Way, Integer> turns = new EnumMap<>(Yields.Way.class);
    for (int i = 0; i < 2000; i++) {
      Yields.Way way = yields.choose(random);
      yields.tried(way, Duration.ofMillis(100), way == paying ? 5 : 0);
      turns.merge(way, 1, Integer::sum);
    }
    return turns;
  }

  @Test
  void theWayThatPaysGetsMostTurnsUntilAnotherDoes() {
    Map<Yields.Way, Integer> early = explore(Yields.Way.GENERATE);
    Map<Yields.Way, Integer> late = explore(Yields.Way.MUTATE);

    assertThat(early.get(Yields.Way.GENERATE)).isGreaterThan(1600);
    assertThat(late.get(Yields.Way.MUTATE)).isGreaterThan(1400);
    assertThat(late.get(Yields.Way.EXTEND)).isBetween(60, 250);
  }

  @Test
  void anUntriedCallWeighsMostAndOneThatGivesNothingLeast() {
    Program program =
        new ProgramParser(DescriptionLoader.embedded(), ProgramParser.Mode.STRICT)
            .parse("test", "close(0x3)\ndup(0x3)\neventfd2(0x0, 0x0)\n")
            .program();
    List<Syscall> calls = program.calls().stream().map(Call::syscall).toList();
    for (int i = 0; i < 50; i++) {
      yields.ran(program.prefix(2));
      yields.found(calls.get(1), i % 10 == 0 ? 3 : 0);
    }

    assertThat(calls.stream().map(yields.callWeights()::applyAsDouble))
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void ofTwoCallsThatGiveAsMuchTheSlowOneWeighsLess() {
    Syscall quick = DescriptionLoader.embedded().calls().get(0);
    Syscall slow = DescriptionLoader.embedded().calls().get(1);
    yields.found(quick, 10);
    yields.found(slow, 10);
    yields.took(slow, Duration.ofSeconds(2));

    assertThat(yields.callWeights().applyAsDouble(slow))
        .isLessThan(yields.callWeights().applyAsDouble(quick) / 50);
  }
}
