package dev.ozz.core.base;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A lock among threads and processes, which the kernel releases when its holder dies. */
public final class LockFile implements AutoCloseable {
  private static final long POLL_MILLIS = 50;

  /** Closing any descriptor of a file drops the process's lock on it, so each has only one. */
  private static final Map<Path, LockFile> HELD = new HashMap<>();

  private final Path file;
  private final FileChannel channel;
  private final boolean shared;

  private LockFile(Path file, FileChannel channel, boolean shared) {
    this.file = file;
    this.channel = channel;
    this.shared = shared;
  }

  static Optional<LockFile> tryExclusive(Path file) {
    return attempt(file, false);
  }

  /** Calls {@code onWait} once if it has to wait. */
  public static LockFile exclusive(Path file, Runnable onWait) {
    return poll(() -> attempt(file, false), onWait);
  }

  static void shareUntilExit(Path file) {
    poll(() -> attempt(file, true), () -> {});
  }

  private static LockFile poll(Supplier<Optional<LockFile>> attempt, Runnable onWait) {
    Optional<LockFile> lock = attempt.get();
    if (lock.isEmpty()) {
      onWait.run();
    }
    while (lock.isEmpty()) {
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        throw OzzException.interrupted(e);
      }
      lock = attempt.get();
    }
    return lock.get();
  }

  private static Optional<LockFile> attempt(Path file, boolean shared) {
    synchronized (HELD) {
      LockFile held = HELD.get(file);
      if (held != null) {
        return shared && held.shared ? Optional.of(held) : Optional.empty();
      }
      try {
        FileTrees.createParent(file);
        FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE);
        if (channel.tryLock(0, Long.MAX_VALUE, shared) == null) {
          channel.close();
          return Optional.empty();
        }
        LockFile lock = new LockFile(file, channel, shared);
        HELD.put(file, lock);
        return Optional.of(lock);
      } catch (IOException e) {
        throw new UncheckedIOException(
            "cannot lock " + file + " (XDG_CACHE_HOME moves the cache)", e);
      }
    }
  }

  @Override
  public void close() {
    synchronized (HELD) {
      HELD.remove(file, this);
      try {
        channel.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
