package dev.ozz.core.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * A row of {@code packages.tsv}, the list that the launcher installs from.
 *
 * @param probe a command, or an absolute path, that exists when the package is installed
 * @param use the part of ozz that needs it
 */
public record SystemPackage(String probe, String debian, String ubuntu, String fedora, String use) {
  public static List<SystemPackage> all() {
    try (InputStream in = SystemPackage.class.getResourceAsStream("packages.tsv")) {
      return new String(Objects.requireNonNull(in).readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(line -> line.split("\t", -1))
          .map(row -> new SystemPackage(row[0], row[1], row[2], row[3], row[4]))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public boolean installed() {
    return probe.startsWith("/") ? Files.exists(Path.of(probe)) : Tools.find(probe).isPresent();
  }

  /** The command that installs {@code probes} on this machine, if it has packages for any. */
  public static Optional<String> installCommand(String... probes) {
    List<SystemPackage> packages =
        all().stream().filter(row -> List.of(probes).contains(row.probe)).toList();
    return Distribution.ofHost().flatMap(host -> host.installCommand(packages));
  }

  /** The error for a job that cannot go on without these commands or files. */
  public static OzzException missing(String... probes) {
    return OzzException.environment(
        "%s is missing. %s"
            .formatted(
                String.join(" and ", probes),
                installCommand(probes)
                    .map(command -> "Install it with `" + command + "`.")
                    .orElse("Run `ozz doctor` to see what this machine needs.")));
  }
}
