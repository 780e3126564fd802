package dev.ozz.core.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.core.base.Hash;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The stored form of a map from file names to one-line values, and the hash of a tree's file. */
public final class Manifest {
  private Manifest() {}

  public static SortedMap<String, String> parse(byte[] bytes) {
    SortedMap<String, String> values = new TreeMap<>();
    new String(bytes, UTF_8)
        .lines()
        .forEach(
            line -> {
              int tab = line.indexOf('\t');
              values.put(line.substring(tab + 1), line.substring(0, tab));
            });
    return values;
  }

  /** Empty if there is no such file. */
  public static byte[] read(Path file) throws IOException {
    return Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
  }

  public static byte[] format(Map<String, String> values) {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(values)
        .forEach((name, value) -> text.append(value).append('\t').append(name).append('\n'));
    return text.toString().getBytes(UTF_8);
  }

  public static String hash(byte[] content, boolean executable) {
    return (executable ? "x" : "f") + Hash.of(content);
  }

  public static String hash(Path file) {
    try {
      return Files.isSymbolicLink(file)
          ? "l" + Hash.of(Files.readSymbolicLink(file).toString())
          : hash(Files.readAllBytes(file), Files.isExecutable(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
