package dev.ozz.syzlang.generate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.testing.Fixtures;
import dev.ozz.syzlang.text.ProgramParser;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SpliceTest {
  private static Program parse(String text) {
    return new ProgramParser(DescriptionLoader.embedded(), ProgramParser.Mode.LENIENT)
        .parse("test", text)
        .program();
  }

  @Test
  void theLastCallsOfAJoinShareTheirResourceAndNotTheirMemory() {
    Program writer = parse("r0 = eventfd2(0x0, 0x0)\nwrite(r0, &AUTO=\"0100000000000000\", 0x8)\n");
    Program reader = parse("r0 = eventfd2(0x1, 0x0)\nr1 = dup(r0)\nread(r1, &AUTO=\"\"/8, 0x8)\n");

    assertThat(Splice.join(writer, reader).orElseThrow().lines())
        .containsExactly(
            "r0 = eventfd2(0x0, 0x0)",
            "r1 = dup(r0)",
            "write(r0, &(0x7f0000000000)=\"0100000000000000\", 0x8)",
            "read(r1, &(0x7f0000000040)=\"\"/8, 0x8)");
  }

  @Test
  void aResourceStandsInForAnotherOfItsFamily() {
    Program special = parse("pipe2$watch_queue(&AUTO={<r0=>0x0, <r1=>0x0}, 0x80)\nclose(r1)\n");
    Program plain = parse("pipe(&AUTO={<r0=>0x0, <r1=>0x0})\nread(r0, &AUTO=\"\"/8, 0x8)\n");

    assertThat(Splice.canShare(special, plain)).isTrue();
    assertThat(Splice.canShare(parse("r0 = eventfd2(0x0, 0x0)\nclose(r0)\n"), plain)).isFalse();
    assertThat(Splice.join(special, plain).orElseThrow().calls())
        .extracting(call -> call.syscall().name())
        .containsExactly("pipe2$watch_queue", "close", "read");
  }

  @Test
  void anyTwoProgramsJoinIntoOneThatEndsWithTheirLastCallsAndReadsBack() {
    Generator generator = new Generator(Fixtures.selectAll(DescriptionLoader.embedded()));
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      Program first = generator.generate(random, 6);
      Program second = generator.generate(random, 6);

      Program joined = Splice.join(first, second).orElseThrow();

      assertThat(joined.calls())
          .extracting(Call::syscall)
          .endsWith(
              first.calls().get(first.size() - 1).syscall(),
              second.calls().get(second.size() - 1).syscall());
      assertThat(parse(joined.text())).isEqualTo(joined);
    }
  }
}
