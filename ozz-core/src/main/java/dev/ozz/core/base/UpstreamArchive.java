package dev.ozz.core.base;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * A release archive from its makers, for systems that have no package of it.
 *
 * @param folder the address of the folder that holds it
 */
public record UpstreamArchive(String folder, String name, String sha256) {
  private static final String MIRROR_VARIABLE = "OZZ_MIRROR";

  /** The same archive in the folder that {@code OZZ_MIRROR} names, if that is set. */
  public UpstreamArchive mirroredBy(Map<String, String> environment) {
    String mirror = environment.getOrDefault(MIRROR_VARIABLE, "").strip();
    return mirror.isEmpty() ? this : new UpstreamArchive(mirror, name, sha256);
  }

  /** Returns the file, which is in {@code target} only if its checksum is right. */
  public Path downloadTo(Path target) throws IOException {
    String address = folder.replaceFirst("/*$", "/") + name;
    Path part = target.resolve(name + ".part");
    try {
      // curl follows the proxy settings and the certificates that the user's other tools follow.
      Command.Result result =
          Command.of(
                  "curl",
                  "--fail",
                  "--silent",
                  "--show-error",
                  "--location",
                  "--globoff",
                  "--connect-timeout",
                  "30",
                  "--speed-time",
                  "60",
                  "--output",
                  part.toString(),
                  "--url",
                  address)
              .run();
      if (!result.ok()) {
        throw failure("cannot download " + address + ": " + String.join(" ", result.tail()));
      }
      String actual;
      try (InputStream in = Files.newInputStream(part)) {
        actual = DigestUtils.sha256Hex(in);
      }
      if (!actual.equals(sha256)) {
        throw failure("%s has the SHA-256 %s, not %s".formatted(address, actual, sha256));
      }
      return Files.move(part, target.resolve(name));
    } finally {
      Files.deleteIfExists(part);
    }
  }

  private OzzException failure(String cause) {
    return OzzException.environment(
        "%s. Try again, or set %s to the address of a folder that holds %s."
            .formatted(cause, MIRROR_VARIABLE, name));
  }
}
