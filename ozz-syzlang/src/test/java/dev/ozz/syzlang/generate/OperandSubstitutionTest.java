package dev.ozz.syzlang.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.testing.Fixtures;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OperandSubstitutionTest {
  private static List<String> candidates(String text, Comparison... seen) {
    return OperandSubstitution.candidates(
            Fixtures.program(text), 0, List.of(seen), 10, new Random(1))
        .stream()
        .map(program -> program.lines().get(0))
        .toList();
  }

  @Test
  void putsTheOtherOperandInPlaceOfAnArgument() {
    assertThat(candidates("eventfd2(0x1234, 0x9)", new Comparison(0x4242, 0x1234, 4, true)))
        .containsExactly("eventfd2(0x4242, 0x9)");
  }

  @Test
  void aConstantOfTheKernelCameFromNoArgument() {
    assertThat(candidates("eventfd2(0x1234, 0x9)", new Comparison(0x1234, 0x4242, 4, true)))
        .isEmpty();
  }

  @Test
  void seesThroughSignExtension() {
    assertThat(candidates("eventfd2(0xfffffffe, 0x9)", new Comparison(0x777777, -2, 8, true)))
        .containsExactly("eventfd2(0x777777, 0x9)");
  }

  @Test
  void looksInsideData() {
    assertThat(
            candidates("write(3, &AUTO=\"ff3412ff\", 4)", new Comparison(0xbeef, 0x1234, 2, false)))
        .containsExactly("write(0x3, &(0x7f0000000000)=\"ffefbeff\", 0x4)");
  }
}
