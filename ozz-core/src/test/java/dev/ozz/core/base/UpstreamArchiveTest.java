package dev.ozz.core.base;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpstreamArchiveTest {
  private static final String NAME = "thing-1.tar.xz";
  private static final String SUM = DigestUtils.sha256Hex("content");

  @TempDir Path folder;

  @Test
  void anArchiveWithTheRightSumIsKept() throws IOException {
    try (LoopbackMirror mirror = new LoopbackMirror(NAME, "content".getBytes(UTF_8))) {
      UpstreamArchive archive = new UpstreamArchive("file:///nowhere", NAME, SUM);
      assertThat(archive.mirroredBy(Map.of("OZZ_MIRROR", mirror.address())).downloadTo(folder))
          .hasContent("content");
    }
  }

  @Test
  void aWrongSumOrAMissingFileLeavesNothing() throws IOException {
    try (LoopbackMirror mirror = new LoopbackMirror(NAME, "changed".getBytes(UTF_8))) {
      assertThatThrownBy(() -> new UpstreamArchive(mirror.address(), NAME, SUM).downloadTo(folder))
          .hasMessageContainingAll("SHA-256", SUM, "OZZ_MIRROR");
      assertThatThrownBy(() -> new UpstreamArchive(mirror.address(), "x", SUM).downloadTo(folder))
          .hasMessageContainingAll("cannot download", "404");
    }
    assertThat(folder).isEmptyDirectory();
  }
}
