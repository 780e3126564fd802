package dev.ozz.core.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Reads files by names that may come from a patch, a guest or a web request. */
public record SourceFolder(Path root) {
  public static boolean staysInside(String name) {
    return !name.isEmpty()
        && !name.startsWith("/")
        && name.indexOf(0) < 0
        && !("/" + name + "/").contains("/../")
        && !("/" + name + "/").contains("/.git/");
  }

  Optional<byte[]> bytes(String name) {
    if (!staysInside(name) || !Files.isRegularFile(root.resolve(name))) {
      return Optional.empty();
    }
    try {
      Path file = root.resolve(name).toRealPath();
      return file.startsWith(root.toRealPath())
          ? Optional.of(Files.readAllBytes(file))
          : Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Optional<List<String>> lines(String name) {
    return bytes(name).map(SourceFolder::lines);
  }

  public static List<String> lines(byte[] content) {
    return new String(content, UTF_8).lines().toList();
  }
}
