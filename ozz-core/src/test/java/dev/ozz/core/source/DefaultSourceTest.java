package dev.ozz.core.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.BoundedCache;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.LoopbackMirror;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.UpstreamArchive;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DefaultSourceTest {
  @Test
  void theKernelIsDownloadedOnceAndUnpacked(@TempDir Path home) throws IOException {
    for (String file : List.of("Makefile", "Kconfig", "kernel/Makefile", "arch/x86/Makefile")) {
      AtomicFiles.write(home.resolve("linux").resolve(file), file);
    }
    byte[] bytes = Command.of("tar", "-cJ", "linux").in(home).outputBytes();
    BoundedCache cache = new BoundedCache(new Cache(home.resolve("cache")), Progress.SILENT);
    UpstreamArchive upstream;
    try (LoopbackMirror mirror = new LoopbackMirror("linux.tar.xz", bytes)) {
      upstream =
          new UpstreamArchive(mirror.address(), "linux.tar.xz", DigestUtils.sha256Hex(bytes));
      DefaultSource.download(upstream, cache);
    }
    SourceTree tree = SourceTree.open(DefaultSource.download(upstream, cache), cache);
    assertThat(tree.root().resolve("Kconfig")).hasContent("Kconfig");
  }
}
