package dev.ozz.syzlang.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.testing.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CorpusDbTest {
  private static final List<Program> PROGRAMS =
      List.of(Fixtures.program("close(3)"), Fixtures.program("dup(4)"));

  @TempDir private Path dir;

  private static List<String> texts(CorpusDb.Contents contents) {
    return contents.entries().stream().map(entry -> new String(entry.text(), UTF_8)).toList();
  }

  private CorpusDb.Contents read(byte[] bytes) throws IOException {
    return CorpusDb.read(Files.write(dir.resolve("given.db"), bytes));
  }

  @Test
  void keepsTheWholeRecordsBeforeACutAtAnyByte() throws IOException {
    Path file = dir.resolve("corpus.db");
    CorpusDb.write(file, PROGRAMS.subList(0, 1));
    long firstEnd = Files.size(file);
    CorpusDb.write(file, PROGRAMS);
    byte[] whole = Files.readAllBytes(file);
    assertThat(texts(read(whole))).containsExactly("close(0x3)\n", "dup(0x4)\n");
    for (int length = 4; length < whole.length; length++) {
      CorpusDb.Contents cut = read(Arrays.copyOf(whole, length));
      assertThat(cut.entries()).hasSize(length < firstEnd ? 0 : 1);
      assertThat(cut.truncated()).isEqualTo(length != 16 && length != firstEnd);
    }
  }

  @Test
  void theLastRecordOfAKeyWinsAndMayDeleteIt() throws IOException {
    String version1 = "dbad0b00 01000000";
    String emptyA = "ad1bee0f 01000000 61 0100000000000000 00000000";
    String emptyB = "ad1bee0f 01000000 62 0200000000000000 00000000";
    String storedHiA = "ad1bee0f 01000000 61 0300000000000000 07000000 010200fdff6869";
    String deleteB = "ad1bee0f 01000000 62 ffffffffffffffff";
    String hex = (version1 + emptyA + emptyB + storedHiA + deleteB).replace(" ", "");
    CorpusDb.Contents contents = read(HexFormat.of().parseHex(hex));
    assertThat(texts(contents)).containsExactly("hi");
    assertThat(contents.truncated()).isFalse();
  }

  @Test
  void anEmptyFileIsAnEmptyCorpusAndTextIsNone() throws IOException {
    assertThat(read(new byte[0])).isEqualTo(new CorpusDb.Contents(List.of(), false));
    assertThatThrownBy(() -> read("close(3)".getBytes(UTF_8)))
        .hasMessageContaining("is no corpus.db");
  }
}
