package dev.ozz.core.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteTableTest {
  @TempDir private Path dir;

  private SiteTable load(String text) throws IOException {
    return SiteFiles.load(
        List.of(Files.writeString(dir.resolve("sites"), text.replace(' ', '\t'))));
  }

  @Test
  void numbersFramesAfreshInEachUnit() throws IOException {
    SiteTable table =
        load(
            """
            U a.c
            F a.c first 1 -1
            S 10000 0 0
            U b.c
            F b.c outer 7 -1
            F b.h inner 2 0
            S fffffffffffe0021 1 3
            S 10000 0 0
            """);
    Site inlined =
        new Site(
            0xfffffffffffe0021L,
            List.of(new Site.Frame("b.h", "inner", 2), new Site.Frame("b.c", "outer", 7)),
            3);
    assertThat(table.size()).isEqualTo(2);
    assertThat(table.find(0xfffffffffffeL)).contains(inlined);
    assertThat(table.find(2)).isEmpty();
    assertThat(table.inFile("b.c")).containsExactly(inlined);
    assertThat(table.inFile("c.c")).isEmpty();
    assertThat(SiteTable.of(table.stream().toList())).containsExactlyElementsOf(table);
  }

  @Test
  void namesADamagedLine() {
    for (String line : List.of("S 10000 5 0", "F a.c", "X", "", "S 10007 0 0")) {
      assertThatThrownBy(() -> load("U a.c\nF a.c f 1 -1\n" + line + "\n"))
          .hasMessageContaining("damaged");
    }
  }
}
