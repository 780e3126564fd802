package dev.ozz.cli.common;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.kconfig.ConfigFile;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.source.SourceTree;
import dev.ozz.core.syzconfig.SyzConfig;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.vm.GuestOptions;
import dev.ozz.core.vm.QemuGuests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The flags of every command that needs a kernel. Bad ones are refused before any build. */
public final class KernelOptions {
  @Option(
      names = "--source",
      paramLabel = "DIR",
      description = "A kernel tree or tar archive, never written to. Default: Linux 6.12.")
  private @Nullable Path source;

  @Option(
      names = "--preset",
      paramLabel = "smoke|full|wide",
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

  @Option(
      names = "--scheduler",
      paramLabel = "qemu|guest",
      description = "What switches between the threads of a test. Default: qemu.")
  private GuestOptions.@Nullable Scheduler scheduler;

  @Option(
      names = "--accel",
      paramLabel = "auto|tcg|kvm",
      description = "How QEMU runs the guests. Default: auto.")
  private GuestOptions.Accel accel = GuestOptions.Accel.AUTO;

  @Option(
      names = "--vms",
      paramLabel = "N",
      description = "Guests at a time. Default: one for each core, as far as memory allows.")
  private @Nullable Integer vms;

  @Option(
      names = "--mem",
      paramLabel = "SIZE",
      converter = SizeConverter.class,
      description = "Memory of each guest, such as 512M.")
  private @Nullable Long memory;

  private List<String> kernelArguments = List.of();

  static final class SizeConverter implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      return Units.parseSize(text);
    }
  }

  /** Takes from a syz-manager config what no flag has given. */
  public void fallBackOn(SyzConfig.Machine machine, Progress progress) {
    if (source == null && machine.source().isPresent()) {
      source =
          SyzConfig.using(machine.sourceKey(), () -> SourceTree.checked(machine.source().get()));
    }
    if (preset == null && configs.isEmpty()) {
      configs = machine.config().stream().toList();
      configs.forEach(file -> SyzConfig.using("kernel_obj", () -> ConfigFile.read(file)));
    }
    memory = memory != null ? memory : machine.memoryBytes().orElse(null);
    kernelArguments = machine.kernelArguments();
    if (vms == null && machine.guests().isPresent()) {
      // The config may have been written for a larger machine.
      vms =
          Math.min(machine.guests().get(), QemuGuests.mostGuests(guestOptions(), spec().preset()));
      if (vms < machine.guests().get()) {
        progress.note(
            "warning: vm.count is %d, but this machine has memory for %d such guests; running that many"
                .formatted(machine.guests().get(), vms));
      }
    }
  }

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

  public TargetOpener opener(Cache cache, Progress progress) {
    return new TargetOpener(cache, progress, guestOptions(), kernelArguments);
  }

  public Target open(Cache cache, Progress progress) {
    return opener(cache, progress).open(spec(), barriers());
  }

  private GuestOptions guestOptions() {
    if (vms != null && vms < 1) {
      throw OzzException.badInput("--vms " + vms + " leaves no guest. Give 1 or more.");
    }
    if (memory != null && memory == 0) {
      throw OzzException.badInput("--mem leaves a guest no memory. Give a size such as 512M.");
    }
    return new GuestOptions(
        scheduler,
        accel,
        Objects.requireNonNullElse(vms, 0),
        Objects.requireNonNullElse(memory, 0L));
  }
}
