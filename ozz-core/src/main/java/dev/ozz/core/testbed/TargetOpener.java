package dev.ozz.core.testbed;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.qemu.BackgroundBuild;
import dev.ozz.core.selfcheck.SelfCheck;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.vm.Accelerator;
import dev.ozz.core.vm.GuestOptions;
import dev.ozz.core.vm.Guests;
import dev.ozz.core.vm.QemuGuests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Builds kernels and gives them guests. Bad input is refused before any build.
 *
 * @param kernelArguments more for the guests' command line
 */
public record TargetOpener(
    Cache cache, Progress progress, GuestOptions guestOptions, List<String> kernelArguments) {
  /** Checks the kernel's inputs and that the host has room for the guests, and builds nothing. */
  public KernelPlan plan(KernelSpec spec) {
    QemuGuests.preflight(guestOptions, spec.preset());
    return new KernelBuilder(cache, progress).plan(spec);
  }

  public Target open(KernelSpec spec, DroppedBarriers barriers) {
    return open(plan(spec), barriers);
  }

  public Target open(KernelPlan plan, DroppedBarriers barriers) {
    barriers.checkAgainst(plan.source());
    return open(plan, build(plan), barriers);
  }

  /** Builds the kernel, and meanwhile the QEMU that its guests will need. */
  public Kernel build(KernelPlan plan) {
    return guestOptions.scheduler() == GuestOptions.Scheduler.GUEST
        ? plan.build()
        : BackgroundBuild.during(cache, progress, plan::build);
  }

  /** {@code kernel} is what {@code plan} has built. */
  public Target open(KernelPlan plan, Kernel kernel, DroppedBarriers barriers) {
    List<BarrierOverride> dropped = barriers.resolve(kernel::sites);
    Guests guests = guests(kernel, dropped, progress);
    SelfCheck.require(
        kernel, () -> dropped.isEmpty() ? guests : guests(kernel, List.of()), cache, progress);
    return new Target(kernel, barriers, guests, new PatchesOf(plan, this));
  }

  /** More guests, without saying again which QEMU and accelerator are in use. */
  public Guests guests(Kernel kernel, List<BarrierOverride> dropped) {
    return guests(kernel, dropped, Progress.SILENT);
  }

  /** Only the patched QEMU under TCG can say which memory the kernel has read. */
  public Guests recordingGuests(Target target) {
    GuestOptions options =
        new GuestOptions(
            GuestOptions.Scheduler.QEMU, GuestOptions.Accel.TCG, 1, guestOptions.memoryBytes());
    return QemuGuests.open(target.kernel(), List.of(), options, cache, progress)
        .withKernelArguments(kernelArguments);
  }

  private Guests guests(Kernel kernel, List<BarrierOverride> dropped, Progress listener) {
    return QemuGuests.open(kernel, dropped, afterTrial(kernel, listener), cache, listener)
        .withKernelArguments(kernelArguments);
  }

  /** Leaves KVM as a choice for {@code auto} only if it has passed its trial on this host. */
  private GuestOptions afterTrial(Kernel kernel, Progress listener) {
    if (!QemuGuests.mayChooseKvm(guestOptions)) {
      return guestOptions;
    }
    GuestOptions tcg = guestOptions.with(GuestOptions.Accel.TCG);
    Optional<String> objection =
        new AcceleratorTrial(
                kernel,
                one -> QemuGuests.open(one, List.of(), tcg, cache, Progress.SILENT),
                Accelerator.KVM)
            .result(cache, progress)
            .objection();
    objection.ifPresent(
        why -> listener.note("Guests run under TCG, since KVM failed its trial here: " + why));
    return objection.isPresent() ? tcg : guestOptions;
  }

  /** Opens each other kernel once. */
  private static final class PatchesOf implements Target.Patches {
    private final KernelPlan plan;
    private final TargetOpener opener;
    private final Map<List<List<String>>, Target> opened = new HashMap<>();

    PatchesOf(KernelPlan plan, TargetOpener opener) {
      this.plan = plan;
      this.opener = opener;
    }

    @Override
    public String idOf(String patch) {
      return plan.patchId(patch);
    }

    @Override
    public synchronized Target open(List<String> revert, List<String> apply) {
      return opened.computeIfAbsent(
          List.of(revert, apply),
          unused -> opener.open(plan.withPatches(revert, apply), DroppedBarriers.parse(List.of())));
    }
  }
}
