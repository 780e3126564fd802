package dev.ozz.core.base;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the programs that ozz runs. */
public final class Tools {
  private Tools() {}

  /** Looks {@code name} up on the PATH, unless it is a path itself. */
  public static Optional<Path> find(String name) {
    Stream<Path> candidates =
        name.contains("/")
            ? Stream.of(Path.of(name))
            : Arrays.stream(System.getenv().getOrDefault("PATH", "").split(":", -1))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, name));
    return candidates
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .map(Path::toAbsolutePath)
        .findFirst();
  }

  public static Path require(String name) {
    return find(name).orElseThrow(() -> SystemPackage.missing(name));
  }
}
