package dev.ozz.syzlang.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.MemoryWrite.Chunk;
import dev.ozz.syzlang.exec.MemoryWrite.Format;
import dev.ozz.syzlang.exec.Operand;
import dev.ozz.syzlang.testing.Fixtures;
import dev.ozz.syzlang.type.Descriptions;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoweringTest {
  private static final Descriptions BOX = Fixtures.everyType();
  private static final long AREA = Executable.DATA_ADDRESS;

  private static List<ExecutableCall> lower(String text) {
    return Lowering.lower(Fixtures.parse(BOX, text).program()).calls();
  }

  private static MemoryWrite plain(long offset, int size, long value) {
    return new MemoryWrite.Scalar(
        AREA + offset, size, Format.LITTLE_ENDIAN, 0, 0, new Operand.Constant(value));
  }

  @Test
  void passesResultsThroughSlotsAndLeavesOutputUnwritten() {
    List<ExecutableCall> calls =
        lower("syz_get(&(0x7f0000000100)={0, <r0=>0})\nsyz_close(r0/2+1) (async, rerun: 3)");
    assertThat(calls.get(0).arguments()).containsExactly(new Operand.Constant(AREA + 0x100));
    assertThat(calls.get(0).writes()).isEmpty();
    assertThat(calls.get(0).reads())
        .containsExactly(new ExecutableCall.ResultRead(AREA + 0x104, 4, 0));
    assertThat(calls.get(0).outputs()).containsExactly(new ExecutableCall.Output(AREA + 0x100, 8));
    assertThat(calls.get(1).outputs()).isEmpty();
    assertThat(calls.get(1).arguments()).containsExactly(new Operand.Result(0, 2, 1, -1));
    assertThat(calls.get(1).async()).isTrue();
    assertThat(calls.get(1).reruns()).isEqualTo(3);
  }

  @Test
  void outputsAreJoinedAcrossPaddingAndCutAtTheirLimit() {
    OutputRanges ranges = new OutputRanges();
    ranges.add(0, 4);
    ranges.add(0, 2);
    ranges.add(8, 8);
    ranges.add(64, 1L << 40);
    ranges.add(1L << 41, 8);

    assertThat(ranges.take())
        .containsExactly(new ExecutableCall.Output(0, 16), new ExecutableCall.Output(64, 4080));
    assertThat(ranges.take()).isEmpty();
  }

  @Test
  void aPerProcessArgumentIsOffsetAndThenSwapped() {
    List<ExecutableCall> calls = lower("syz_port(@network=1)\nsyz_port(@network)");
    assertThat(calls.get(0).arguments()).containsExactly(new Operand.Constant(0x214e));
    assertThat(calls.get(1).arguments()).containsExactly(new Operand.Constant(0));
  }

  @Test
  void writesBitfieldsAndText() {
    assertThat(lower("syz_bits(&AUTO={1, 2, 3, 4})").get(0).writes())
        .containsExactly(
            new MemoryWrite.Scalar(AREA, 2, Format.BIG_ENDIAN, 0, 3, new Operand.Constant(1)),
            new MemoryWrite.Scalar(AREA, 4, Format.LITTLE_ENDIAN, 3, 4, new Operand.Constant(2)),
            plain(1, 1, 3),
            new MemoryWrite.Scalar(AREA + 2, 23, Format.OCTAL, 0, 0, new Operand.Constant(4)));
  }

  @Test
  void measuresAlongEveryKindOfPath() {
    String text =
        "syz_sizes(&AUTO={AUTO, AUTO, AUTO, AUTO, &AUTO={AUTO, AUTO}, [1, 2, 3]}, &AUTO='abcde')";
    assertThat(lower(text).get(0).writes())
        .startsWith(
            plain(0, 1, 3),
            plain(1, 1, 96),
            plain(2, 1, 16),
            plain(3, 1, 7),
            plain(64, 1, 28),
            plain(65, 1, 5));
  }

  @Test
  void fillsTheInnerChecksumFirstAfterItsPseudoHeader() {
    List<MemoryWrite> writes =
        lower("syz_send(&AUTO={{1, 2, AUTO}, {AUTO, 'abc'}})").get(0).writes();
    assertThat(writes)
        .endsWith(
            new MemoryWrite.Checksum(
                AREA + 10,
                List.of(
                    new Chunk(true, AREA, 4),
                    new Chunk(true, AREA + 4, 4),
                    new Chunk(false, 0x1100, 2),
                    new Chunk(false, 0x0500, 2),
                    new Chunk(true, AREA + 10, 5))),
            new MemoryWrite.Checksum(AREA + 8, List.of(new Chunk(true, AREA, 10))));
  }
}
