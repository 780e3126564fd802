package dev.ozz.core.base;

import static java.util.Objects.requireNonNull;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the cache a folder in which the makefiles of Linux and QEMU work. */
public final class CacheLocation {
  private static final Logger LOG = LoggerFactory.getLogger(CacheLocation.class);
  private static final Set<PosixFilePermission> PRIVATE =
      PosixFilePermissions.fromString("rwx------");

  private CacheLocation() {}

  /** Those makefiles pass paths to the shell unquoted. */
  public static boolean isPlain(Path folder) {
    return folder.toString().matches("[^\\s:#$%&'\"();<>|*?\\\\]+");
  }

  /** {@code wanted} if its name is plain, or else a private folder for it below {@code spare}. */
  static Path choose(Path wanted, Path spare) {
    try {
      Path absolute = wanted.toAbsolutePath().normalize();
      if (isPlain(absolute) && isPlain(nearestRealPath(absolute))) {
        return absolute;
      }
      long user = new UnixSystem().getUid();
      Path own = spare.resolve("ozz-" + user + "-" + Hash.of(absolute.toString()).substring(0, 8));
      try {
        Files.createDirectory(own, PosixFilePermissions.asFileAttribute(PRIVATE));
        LOG.warn("Linux cannot be built in a path such as {}, so the cache is {}", absolute, own);
      } catch (FileAlreadyExistsException e) {
        requirePrivate(own, user);
      }
      return own;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot make a cache (XDG_CACHE_HOME chooses where it is)", e);
    }
  }

  /** make follows links, so a plain name may not stay one. */
  private static Path nearestRealPath(Path path) throws IOException {
    return Files.exists(path)
        ? path.toRealPath()
        : nearestRealPath(requireNonNull(path.getParent()));
  }

  /** Anyone could have made a folder of that name, and ozz runs what its cache holds. */
  private static void requirePrivate(Path folder, long user) throws IOException {
    PosixFileAttributes attributes =
        Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    int owner = (int) Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS);
    if (!attributes.isDirectory()
        || Integer.toUnsignedLong(owner) != user
        || !attributes.permissions().equals(PRIVATE)) {
      throw OzzException.environment(
          folder
              + " is not a private folder of yours, so it cannot be the cache."
              + " Set XDG_CACHE_HOME to a folder with no space or symbol in its path.");
    }
  }
}
