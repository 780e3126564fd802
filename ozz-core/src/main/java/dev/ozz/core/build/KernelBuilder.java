package dev.ozz.core.build;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.NativeSources;
import dev.ozz.core.base.Progress;

/** Builds instrumented kernels, and never writes to the source that it is given. */
public final class KernelBuilder {
  private final BuildContext context;

  public KernelBuilder(Cache cache, Progress progress) {
    Toolchain toolchain = Toolchain.standard();
    context =
        new BuildContext(
            cache,
            progress,
            toolchain,
            toolchain.identity(),
            NativeSources.load("kernel"),
            NativeSources.load("pass"),
            false);
  }

  /** Checks the source, patches, configs and modules, and builds nothing. */
  public KernelPlan plan(KernelSpec spec) {
    return new KernelPlan(context, spec);
  }

  public Kernel build(KernelSpec spec) {
    return plan(spec).build();
  }

  /** The same kernel with KASAN and KCOV but no OEMU. It runs programs in order, and no more. */
  public Kernel buildBaseline(KernelSpec spec) {
    return new KernelPlan(context.forBaseline(), spec).build();
  }
}
