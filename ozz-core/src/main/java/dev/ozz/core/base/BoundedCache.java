package dev.ozz.core.base;

import java.nio.file.Path;

/** The cache, with a limit on how many entries of each kind it keeps. */
public record BoundedCache(Cache cache, Progress progress) {
  /** A cache entry. {@code what} names it for someone who has to wait. */
  public Path entry(String kind, String key, String what, Cache.Builder builder) {
    makeRoom(kind, key);
    return cache.entry(kind, key, waitingFor(what), builder);
  }

  public Cache.Workspace workspace(String kind, String key, String what) {
    makeRoom(kind, key);
    return cache.workspace(kind, key, waitingFor(what));
  }

  /** Bounds the cache: the larger the entries of a kind, the fewer are kept. */
  private void makeRoom(String kind, String key) {
    if (!cache.has(kind, key)) {
      int limit =
          switch (kind) {
            case "source", "tree" -> 8;
            case "kernel", "index" -> 40;
            default -> 400;
          };
      cache.trim(kind, limit - 1);
    }
  }

  private Runnable waitingFor(String what) {
    return () -> progress.note("Waiting for another ozz, which is working on " + what);
  }
}
