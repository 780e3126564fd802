package dev.ozz.core.base;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Everything that ozz builds, in folders named {@code kind/key}. Any number of processes may share
 * it, and any of them may be killed at any time.
 */
public final class Cache {
  private static final Logger LOG = LoggerFactory.getLogger(Cache.class);
  private static final String LOCKS = "locks";
  private static final String LOGS = "logs";
  private static final String SCRATCH = "tmp";
  private static final int LOGS_KEPT = 50;

  /** Fills an empty folder, which is renamed afterwards. */
  public interface Builder {
    void build(Path folder) throws IOException;
  }

  /** A folder that only its holder may touch. */
  public static final class Workspace implements AutoCloseable {
    private final Path dir;
    private final Runnable release;

    private Workspace(Path dir, Runnable release) {
      this.dir = dir;
      this.release = release;
    }

    public Path dir() {
      return dir;
    }

    @Override
    public void close() {
      release.run();
    }
  }

  /** An entry or a workspace. */
  public record Item(String kind, String key, Path dir, Instant lastUsed) {}

  private final Path root;

  public Cache(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  /** {@code $XDG_CACHE_HOME/ozz}, or {@code ~/.cache/ozz}, if Linux can be built there. */
  public static Cache standard() {
    String base = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home", "/"));
    Path wanted = (base.isEmpty() ? Path.of(home, ".cache") : Path.of(base)).resolve("ozz");
    return new Cache(CacheLocation.choose(wanted, Path.of("/var/tmp")));
  }

  public Path root() {
    return root;
  }

  public boolean has(String kind, String key) {
    return Files.isDirectory(root.resolve(kind).resolve(key));
  }

  public Path entry(String kind, String key, Builder builder) {
    return entry(kind, key, () -> {}, builder);
  }

  /**
   * The immutable entry for {@code key}, built first if need be. It is in use, and so safe from
   * pruning, until this process ends.
   *
   * @param onWait called if someone else is building the entry
   */
  public Path entry(String kind, String key, Runnable onWait, Builder builder) {
    Path dir = root.resolve(kind).resolve(key);
    LockFile.shareUntilExit(lock(kind, key, "use"));
    try {
      if (!Files.isDirectory(dir) || EntryChecksums.damage(dir).isPresent()) {
        LockFile building = LockFile.exclusive(lock(kind, key, "build"), onWait);
        try (building) {
          Optional<Path> damaged = EntryChecksums.damage(dir);
          if (damaged.isPresent()) {
            LOG.warn("{} is damaged, so its cache entry is built again", damaged.get());
            delete(dir);
          }
          if (!Files.isDirectory(dir)) {
            publish(dir, builder);
          }
        }
      }
      touch(dir);
      return dir;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot build " + dir, e);
    }
  }

  private void publish(Path dir, Builder builder) throws IOException {
    try (Workspace scratch = scratch()) {
      builder.build(scratch.dir());
      EntryChecksums.write(scratch.dir());
      FileTrees.createParent(dir);
      Files.move(scratch.dir(), dir, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** A lasting folder whose content may change. Its last holder may have been killed. */
  public Workspace workspace(String kind, String key, Runnable onWait) {
    LockFile lock = LockFile.exclusive(lock(kind, key, "use"), onWait);
    return open(root.resolve(kind).resolve(key), lock::close);
  }

  /** An empty folder, on the cache's file system, that closing deletes. */
  public Workspace scratch() {
    sweep();
    String key = UUID.randomUUID().toString();
    LockFile lock = LockFile.exclusive(lock(SCRATCH, key, "use"), () -> {});
    return open(root.resolve(SCRATCH).resolve(key), () -> discard(key, lock));
  }

  /** A path for a new log. The oldest logs make room for it. */
  public Path log(String name) {
    Path folder = root.resolve(LOGS);
    try {
      Files.createDirectories(folder);
      FileTrees.children(folder).stream()
          .map(file -> item(LOGS, file))
          .sorted(Comparator.comparing(Item::lastUsed).reversed())
          .skip(LOGS_KEPT - 1)
          .forEach(old -> FileTrees.delete(old.dir()));
      return Files.createFile(
          folder.resolve(name + "-" + UUID.randomUUID().toString().substring(0, 8) + ".log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The most recently used first. */
  public List<Item> items() {
    return FileTrees.children(root).stream()
        .filter(kind -> Files.isDirectory(kind))
        .filter(kind -> !Set.of(LOCKS, LOGS, SCRATCH).contains(name(kind)))
        .flatMap(kind -> FileTrees.children(kind).stream().map(dir -> item(name(kind), dir)))
        .sorted(Comparator.comparing(Item::lastUsed).reversed())
        .toList();
  }

  public boolean inUse(Item item) {
    Optional<LockFile> lock = LockFile.tryExclusive(lock(item.kind(), item.key(), "use"));
    lock.ifPresent(LockFile::close);
    return lock.isEmpty();
  }

  /** Deletes {@code item} and returns true, unless it is in use. */
  public boolean remove(Item item) {
    Optional<LockFile> free = LockFile.tryExclusive(lock(item.kind(), item.key(), "use"));
    if (free.isEmpty()) {
      return false;
    }
    LockFile lock = free.get();
    try (lock) {
      delete(item.dir());
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Renames first, so that a kill cannot leave half an entry under its own name. That makes no new
   * folder, which a full disk would refuse.
   */
  private void delete(Path dir) throws IOException {
    if (Files.exists(dir)) {
      Path bin = root.resolve(SCRATCH).resolve(UUID.randomUUID().toString());
      FileTrees.createParent(bin);
      Files.move(dir, bin, StandardCopyOption.ATOMIC_MOVE);
      sweep();
    }
  }

  /** Deletes all but the {@code keep} most recently used of one kind, and those in use. */
  public void trim(String kind, int keep) {
    items().stream().filter(item -> item.kind().equals(kind)).skip(keep).forEach(this::remove);
  }

  /** Deletes the scratch folders of processes that were killed. */
  public void sweep() {
    for (Path dir : FileTrees.children(root.resolve(SCRATCH))) {
      LockFile.tryExclusive(lock(SCRATCH, name(dir), "use"))
          .ifPresent(lock -> discard(name(dir), lock));
    }
  }

  private void discard(String key, LockFile lock) {
    try (lock) {
      FileTrees.delete(root.resolve(SCRATCH).resolve(key));
      FileTrees.delete(lock(SCRATCH, key, "use"));
    }
  }

  private static Workspace open(Path dir, Runnable release) {
    try {
      Files.createDirectories(dir);
      touch(dir);
      return new Workspace(dir, release);
    } catch (IOException e) {
      release.run();
      throw new UncheckedIOException(e);
    }
  }

  private Path lock(String kind, String key, String purpose) {
    return root.resolve(LOCKS).resolve(kind + "-" + key + "." + purpose);
  }

  private static void touch(Path dir) throws IOException {
    Files.setLastModifiedTime(dir, FileTime.from(Instant.now()));
  }

  private static Item item(String kind, Path dir) {
    return new Item(kind, name(dir), dir, Instant.ofEpochMilli(dir.toFile().lastModified()));
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}
