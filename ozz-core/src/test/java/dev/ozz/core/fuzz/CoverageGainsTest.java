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

class CoverageGainsTest {
  private final CoverageGains gains = new CoverageGains();
  private final Random random = new Random(1);

  /** Explores for a while, where only one way finds anything. Returns each way's turns. */
  private Map<CoverageGains.Way, Integer> explore(CoverageGains.Way paying) {
    Map<CoverageGains.Way, Integer> turns = new EnumMap<>(CoverageGains.Way.class);
    for (int i = 0; i < 2000; i++) {
      CoverageGains.Way way = gains.choose(random);
      gains.tried(way, Duration.ofMillis(100), way == paying ? 5 : 0);
      turns.merge(way, 1, Integer::sum);
    }
    return turns;
  }

  @Test
  void theWayThatPaysGetsMostTurnsUntilAnotherDoes() {
    Map<CoverageGains.Way, Integer> early = explore(CoverageGains.Way.GENERATE);
    Map<CoverageGains.Way, Integer> late = explore(CoverageGains.Way.MUTATE);

    assertThat(early.get(CoverageGains.Way.GENERATE)).isGreaterThan(1600);
    assertThat(late.get(CoverageGains.Way.MUTATE)).isGreaterThan(1400);
    assertThat(late.get(CoverageGains.Way.EXTEND)).isBetween(60, 250);
  }

  @Test
  void anUntriedCallWeighsMostAndOneThatGivesNothingLeast() {
    Program program =
        new ProgramParser(DescriptionLoader.embedded(), ProgramParser.Mode.STRICT)
            .parse("test", "close(0x3)\ndup(0x3)\neventfd2(0x0, 0x0)\n")
            .program();
    List<Syscall> calls = program.calls().stream().map(Call::syscall).toList();
    for (int i = 0; i < 50; i++) {
      gains.ran(program.prefix(2));
      gains.found(calls.get(1), i % 10 == 0 ? 3 : 0);
    }

    assertThat(calls.stream().map(gains.callWeights()::applyAsDouble))
        .isSorted()
        .doesNotHaveDuplicates();
  }

  @Test
  void ofTwoCallsThatGiveAsMuchTheSlowOneWeighsLess() {
    Syscall quick = DescriptionLoader.embedded().calls().get(0);
    Syscall slow = DescriptionLoader.embedded().calls().get(1);
    gains.found(quick, 10);
    gains.found(slow, 10);
    gains.took(slow, Duration.ofSeconds(2));

    assertThat(gains.callWeights().applyAsDouble(slow))
        .isLessThan(gains.callWeights().applyAsDouble(quick) / 50);
  }
}
