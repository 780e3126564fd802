package dev.ozz.core.qemu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceListsTest {
  @TempDir Path etc;
  @TempDir Path target;

  private void derive() throws IOException {
    SourceLists.derive(
        etc.resolve("sources.list"), etc.resolve("parts"), target, "trixie", "bookworm");
  }

  private void part(String name, String text) throws IOException {
    Files.writeString(Files.createDirectories(etc.resolve("parts")).resolve(name), text);
  }

  @Test
  void oneLineEntriesKeepTheirOptions() throws IOException {
    Files.writeString(
        etc.resolve("sources.list"),
        "\uFEFF deb\t[signed-by=/k] file:/deb a main\r\n# deb file:/b b\r\ndeb-src file:/c c\r\n");
    derive();

    assertThat(target.resolve("main.list"))
        .hasContent("deb-src\t[signed-by=/k] file:/deb a main\n# deb file:/b b\ndeb-src file:/c c");
  }

  @Test
  void stanzasKeepTheirOtherFields() throws IOException {
    part("a.sources", "Types: deb\nURIs: file:/a\n\nEnabled: no\ntypes:\n deb\n deb-src\nX: y\n");
    derive();

    assertThat(target.resolve("part-a.sources"))
        .hasContent("Types: deb-src\nURIs: file:/a\n\nEnabled: no\nTypes: deb-src\nX: y");
  }

  @Test
  void filesThatAptIgnoresAreLeftOut() throws IOException {
    part("a.list.disabled", "deb file:/a a main\n");
    part("b.list", "deb file:/b b main\n");
    derive();

    assertThat(FileTrees.files(target)).containsExactly("part-b.list");
  }

  @Test
  void theSuiteThatHasTheSourceStandsForTheMachinesOwn() throws IOException {
    part("a.list", "deb file:/trixie trixie main\ndeb file:/s stable-security main\n");
    derive();
    assertThat(target.resolve("part-a.list"))
        .hasContent("deb-src file:/trixie bookworm main\ndeb-src file:/s bookworm-security main");
  }
}
