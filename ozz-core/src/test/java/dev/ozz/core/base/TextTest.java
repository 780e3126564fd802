package dev.ozz.core.base;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TextTest {
  @Test
  void spellsOutEscapesAndDirectionMarks() {
    assertThat(Text.clean("a\033[2J\tb\r\n\u009b\u202eé"))
        .isEqualTo("a\\x1b[2J\tb\n\\x9b\\u{202e}é");
  }

  @Property(seed = "1", tries = 300)
  void aLineHoldsNoControl(@ForAll String text) {
    assertThat(Text.line(text)).doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
  }

  @Test
  void decodesWhatEditorsSave() {
    for (Charset charset : List.of(UTF_8, UTF_16LE, UTF_16BE)) {
      assertThat(Text.decode("\ufeffé\r\nb\rc".getBytes(charset))).isEqualTo("é\nb\nc");
    }
  }

  @Test
  void ranksBySpelling() {
    assertThat(Text.nearest("pipe_raed", List.of("pipe_write", "open", "pipe_read"), 2))
        .containsExactly("pipe_read", "pipe_write");
  }
}
