package dev.ozz.core.build;

import dev.ozz.core.base.BoundedCache;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.NativeSources;
import dev.ozz.core.base.Progress;

/**
 * What every build step works with.
 *
 * @param compiler the toolchain's identity
 * @param kernel the runtime, overlay, compiler wrapper and presets
 * @param baseline whether to leave OEMU out of the kernel, and keep all else
 */
record BuildContext(
    Cache cache,
    Progress progress,
    Toolchain toolchain,
    String compiler,
    NativeSources kernel,
    NativeSources pass,
    boolean baseline) {
  BuildContext forBaseline() {
    return new BuildContext(cache, progress, toolchain, compiler, kernel, pass, true);
  }

  /** Names the pass and its mode. Objects that differ in this have nothing in common. */
  String instrumentation() {
    return NativeTools.passKey(this) + (baseline ? " baseline" : "");
  }

  BoundedCache entries() {
    return new BoundedCache(cache, progress);
  }
}
