package dev.ozz.core.qemu;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Tools;
import dev.ozz.core.base.UpstreamArchive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The one release that ozz builds: Debian's package of it, or else its makers' archive. */
record PinnedSource(UpstreamArchive upstream) implements QemuSource {
  static final String RELEASE = "7.2.22";
  static final UpstreamArchive UPSTREAM =
      new UpstreamArchive(
          "https://download.qemu.org",
          "qemu-" + RELEASE + ".tar.xz",
          "c74b398c1950526686cb7784e23bd8945ef138b0e6541ba0495015aad3ac9532");

  @Override
  public String identity() {
    return RELEASE;
  }

  @Override
  public void unpackTo(Path target, Path log) throws IOException {
    if (!DebianSource.unpackTo(target, log) || !isTheRelease(target)) {
      FileTrees.delete(target);
      download(target, log);
    }
  }

  private static boolean isTheRelease(Path source) throws IOException {
    return Files.readString(source.resolve("VERSION")).strip().equals(RELEASE);
  }

  void download(Path target, Path log) throws IOException {
    Tools.require("xz");
    Path work = Files.createTempDirectory(target.resolveSibling("."), "download");
    try {
      Path archive = upstream.downloadTo(work);
      Path unpacked = Files.createDirectory(work.resolve("source"));
      Command.of(
              "tar",
              "--no-same-owner",
              "--strip-components=1",
              "--exclude=*/roms/[!q]*",
              "-xf",
              archive.toString())
          .in(unpacked)
          .log(log)
          .check("unpacking QEMU's source");
      Files.move(unpacked, target);
    } finally {
      FileTrees.delete(work);
    }
  }
}
