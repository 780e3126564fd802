package dev.ozz.core.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheLocationTest {
  @TempDir private Path dir;

  @Test
  void aPlainPathIsTakenAsItIs() {
    assertThat(CacheLocation.choose(dir.resolve("a/ozz"), dir)).isEqualTo(dir.resolve("a/ozz"));
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void aPathWithASpaceGetsTheSameStandInEachTime() throws IOException {
    Path home = Files.createDirectory(dir.resolve("my home"));
    Path link = Files.createSymbolicLink(dir.resolve("link"), home);

    Path chosen = CacheLocation.choose(home.resolve("ozz"), dir);

    assertThat(chosen).hasParentRaw(dir).isDirectory();
    assertThat(CacheLocation.choose(home.resolve("ozz"), dir)).isEqualTo(chosen);
    assertThat(CacheLocation.choose(link.resolve("ozz"), dir)).hasParentRaw(dir);
  }

  @Test
  void aStandInThatOthersCanWriteToIsRefused() throws IOException {
    Path chosen = CacheLocation.choose(dir.resolve("my home"), dir);
    Files.setPosixFilePermissions(chosen, PosixFilePermissions.fromString("rwxrwxrwx"));

    assertThatThrownBy(() -> CacheLocation.choose(dir.resolve("my home"), dir))
        .isInstanceOf(OzzException.class)
        .hasMessageContaining("not a private folder");
  }
}
