package dev.ozz.cli.common;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.kernel.DroppedBarriers;
import dev.ozz.core.kernel.Kernel;
import dev.ozz.core.kernel.KernelBuilder;
import dev.ozz.core.kernel.KernelPlan;
import dev.ozz.core.kernel.KernelSpec;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.vm.Guests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of every command that needs a kernel. Bad ones are refused before any build. */
public final class KernelOptions {
  @Option(
      names = "--source",
      paramLabel = "DIR",
      description = "A kernel tree or tar archive, never written to. Default: Debian's 6.12.")
  private @Nullable Path source;

  @Option(
      names = "--preset",
      paramLabel = "smoke|full",
      description = "The base config. Default: smoke.")
  private @Nullable String preset;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A Kconfig fragment or a whole .config, on top of the preset. Repeatable.")
  private List<Path> configs = new ArrayList<>();

  @Option(
      names = "--apply",
      paramLabel = "PATCH",
      description = "Apply a patch, an mbox, a folder of them, a commit or A..B. Repeatable.")
  private List<String> apply = new ArrayList<>();

  @Option(
      names = "--revert",
      paramLabel = "PATCH",
      description = "Revert the same kinds of patch, before any --apply. Repeatable.")
  private List<String> revert = new ArrayList<>();

  @Option(
      names = "--module",
      paramLabel = "DIR",
      description = "Build and load an out-of-tree Kbuild folder, and focus on it. Repeatable.")
  private List<Path> modules = new ArrayList<>();

  @Option(
      names = "--drop-barrier",
      paramLabel = "FILE:WHERE",
      description =
          "At run time, weaken the barriers, releases and acquires written at FILE:FUNCTION or"
              + " FILE:LINE. Repeatable.")
  private List<String> drops = new ArrayList<>();

  public KernelSpec spec() {
    return new KernelSpec(
        source,
        Objects.requireNonNullElse(preset, KernelSpec.DEFAULT_PRESET),
        configs,
        apply,
        revert,
        modules);
  }

  public DroppedBarriers barriers() {
    return DroppedBarriers.parse(drops);
  }

  /** Whether any flag says which kernel to test, rather than how to run it. */
  public boolean choosesKernel() {
    return preset != null || !drops.isEmpty() || !spec().equals(KernelSpec.smoke());
  }

  /** Checks the kernel's inputs, and builds nothing. */
  public KernelPlan plan(Cache cache, Progress progress) {
    return new KernelBuilder(cache, progress).plan(spec());
  }

  public Target open(Cache cache, Progress progress) {
    DroppedBarriers barriers = barriers();
    return open(plan(cache, progress), barriers, cache, progress);
  }

  /** Builds {@code plan}. Of the flags, only those about guests count here. */
  public Target open(KernelPlan plan, DroppedBarriers barriers, Cache cache, Progress progress) {
    barriers.checkAgainst(plan.source());
    Kernel kernel = plan.build();
    List<BarrierOverride> dropped =
        barriers.names().isEmpty() ? List.of() : barriers.resolve(kernel.sites());
    return new Target(kernel, barriers, dropped, guests(kernel, dropped, cache, progress));
  }

  public Guests guests(
      Kernel kernel, List<BarrierOverride> dropped, Cache cache, Progress progress) {
    throw OzzException.environment("guests are not wired in yet");
  }
}
