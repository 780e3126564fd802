package dev.ozz.core.kernel;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;

/** Builds instrumented kernels. */
public final class KernelBuilder {
  public KernelBuilder(Cache cache, Progress progress) {}

  public KernelPlan plan(KernelSpec spec) {
    throw OzzException.environment("the kernel builder is not written yet");
  }

  public Kernel build(KernelSpec spec) {
    return plan(spec).build();
  }
}
