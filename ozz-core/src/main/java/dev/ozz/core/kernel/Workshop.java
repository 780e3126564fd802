package dev.ozz.core.kernel;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.NativeSources;
import dev.ozz.core.base.Progress;
import java.nio.file.Path;

/**
 * What every build step works with.
 *
 * @param compiler the toolchain's identity
 * @param kernel the runtime, overlay, compiler wrapper and presets
 * @param baseline whether to leave OEMU out of the kernel, and keep all else
 */
record Workshop(
    Cache cache,
    Progress progress,
    Toolchain toolchain,
    String compiler,
    NativeSources kernel,
    NativeSources pass,
    boolean baseline) {
  Workshop forBaseline() {
    return new Workshop(cache, progress, toolchain, compiler, kernel, pass, true);
  }

  /** Names the pass and its mode. Objects that differ in this have nothing in common. */
  String instrumentation() {
    return NativeTools.passKey(this) + (baseline ? " baseline" : "");
  }

  /** A cache entry. {@code what} names it for someone who has to wait. */
  Path entry(String kind, String key, String what, Cache.Builder builder) {
    makeRoom(kind, key);
    return cache.entry(kind, key, waitingFor(what), builder);
  }

  Cache.Workspace workspace(String kind, String key, String what) {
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
