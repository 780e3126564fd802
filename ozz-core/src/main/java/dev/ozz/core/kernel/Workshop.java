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
 */
record Workshop(
    Cache cache,
    Progress progress,
    Toolchain toolchain,
    String compiler,
    NativeSources kernel,
    NativeSources pass) {
  /** A cache entry. {@code what} names it for someone who has to wait. */
  Path entry(String kind, String key, String what, Cache.Builder builder) {
    return cache.entry(kind, key, waitingFor(what), builder);
  }

  Runnable waitingFor(String what) {
    return () -> progress.note("Waiting for another ozz, which is working on " + what);
  }
}
