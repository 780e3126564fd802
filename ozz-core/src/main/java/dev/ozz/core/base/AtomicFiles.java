package dev.ozz.core.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Writes files so that a reader, or a restart after a kill, sees all of one or none of it. */
public final class AtomicFiles {
  private AtomicFiles() {}

  public static void write(Path file, String text) {
    write(file, text.getBytes(UTF_8));
  }

  /** Makes missing folders. A killed writer may leave a file named {@code .*.tmp} behind. */
  public static void write(Path file, byte[] content) {
    Path temporary = file.toAbsolutePath().resolveSibling("." + UUID.randomUUID() + ".tmp");
    try {
      FileTrees.createParent(temporary);
      // A stream, unlike a channel, still works in a thread that is saving its work after Ctrl-C.
      try (FileOutputStream out = new FileOutputStream(temporary.toFile())) {
        out.write(content);
        out.getFD().sync();
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(temporary);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + file, e);
    }
  }
}
