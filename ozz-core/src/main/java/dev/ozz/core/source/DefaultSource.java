package dev.ozz.core.source;

import dev.ozz.core.base.BoundedCache;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.UpstreamArchive;
import java.nio.file.Files;
import java.nio.file.Path;

/** The kernel for a user who names none: Debian's package, or else an archive from kernel.org. */
final class DefaultSource {
  private static final Path DEBIAN = Path.of("/usr/src/linux-source-6.12.tar.xz");
  private static final UpstreamArchive UPSTREAM =
      new UpstreamArchive(
          "https://cdn.kernel.org/pub/linux/kernel/v6.x",
          "linux-6.12.100.tar.xz",
          "67f973533406492e86774bacbcefae50d50d5c34cbf703c47ec526a5efdcee90");

  private DefaultSource() {}

  static Path archive(BoundedCache cache) {
    return Files.exists(DEBIAN) ? DEBIAN : download(UPSTREAM.mirroredBy(System.getenv()), cache);
  }

  static Path download(UpstreamArchive upstream, BoundedCache cache) {
    return cache
        .entry(
            "download",
            Hash.of(upstream.sha256()),
            upstream.name(),
            entry -> {
              cache.progress().note("Downloading " + upstream.name() + ". This is done once.");
              upstream.downloadTo(entry);
            })
        .resolve(upstream.name());
  }
}
