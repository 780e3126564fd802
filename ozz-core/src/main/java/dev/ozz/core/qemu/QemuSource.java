package dev.ozz.core.qemu;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Where QEMU's own source comes from. */
sealed interface QemuSource permits PinnedSource, FolderSource {
  /** The device copies structures of this series, so no other will do. */
  String SERIES = "7.2";

  /** The patch does not apply to the releases of the series before this one. */
  int FIRST_RELEASE = 12;

  String WANTED = "QEMU %s.%d or a later %s".formatted(SERIES, FIRST_RELEASE, SERIES);

  String VARIABLE = "OZZ_QEMU_SOURCE";

  static QemuSource chosenBy(Map<String, String> environment) {
    String folder = environment.getOrDefault(VARIABLE, "").strip();
    return folder.isEmpty()
        ? new PinnedSource(PinnedSource.UPSTREAM.mirroredBy(environment))
        : new FolderSource(Path.of(folder));
  }

  /** Changes when a new build is called for. Needs no network. */
  String identity();

  /** Creates {@code target} and fills it. Its parent may be used for temporary files. */
  void unpackTo(Path target, Path log) throws IOException;
}
