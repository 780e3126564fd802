package dev.ozz.core.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;

/** Checksums of a cache entry's files, which show what a power cut or a cleaner has done to it. */
final class EntryChecksums {
  private static final String FILE = ".seal";

  /** Deeper lie only source trees, which are too large to check on every run. */
  private static final int DEPTH = 2;

  private EntryChecksums() {}

  static void write(Path entry) throws IOException {
    List<Path> files;
    try (Stream<Path> found = Files.find(entry, DEPTH, (path, kind) -> kind.isRegularFile())) {
      files = found.sorted().toList();
    }
    StringBuilder text = new StringBuilder();
    for (Path file : files) {
      text.append(checksum(file)).append(' ').append(entry.relativize(file)).append('\n');
    }
    AtomicFiles.write(entry.resolve(FILE), text.toString());
  }

  /** The first file that is not as it was sealed. An entry from before seals has none. */
  static Optional<Path> damage(Path entry) throws IOException {
    Path seal = entry.resolve(FILE);
    if (!Files.exists(seal)) {
      return Optional.empty();
    }
    for (String line : new String(Files.readAllBytes(seal), UTF_8).lines().toList()) {
      if (!line.matches("\\p{XDigit}+ \\P{Cntrl}+")) {
        return Optional.of(seal);
      }
      String[] sumAndName = line.split(" ", 2);
      Path file = entry.resolve(sumAndName[1]);
      if (!Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
          || !checksum(file).equals(sumAndName[0])) {
        return Optional.of(file);
      }
    }
    return Optional.empty();
  }

  private static String checksum(Path file) throws IOException {
    CRC32C sum = new CRC32C();
    try (InputStream in = new CheckedInputStream(new FileInputStream(file.toFile()), sum)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return Long.toHexString(sum.getValue());
  }
}
