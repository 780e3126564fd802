package dev.ozz.core.testbed;

import dev.ozz.core.build.Kernel;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.vm.Guests;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What a command tests: a kernel, the barriers dropped from it, and guests that run it. */
public final class Target {
  private final Kernel kernel;
  private final DroppedBarriers barriers;
  private final List<BarrierOverride> dropped;
  private final Guests guests;
  private final Patches patches;
  private final KernelRecipe recipe;

  /** What the kernel's source tree can say and do about patches. */
  public interface Patches {
    /** The same for every copy of a patch, and another for any other patch. */
    String idOf(String patch);

    /** Builds the same tree, config and modules with exactly these patches, and drops nothing. */
    Target open(List<String> revert, List<String> apply);
  }

  public Target(Kernel kernel, DroppedBarriers barriers, Guests guests, Patches patches) {
    this.kernel = kernel;
    this.barriers = barriers;
    this.dropped = barriers.resolve(kernel::sites);
    this.guests = guests;
    this.patches = patches;
    this.recipe = KernelRecipe.of(kernel, barriers.names(), guests.scheduler());
  }

  public Kernel kernel() {
    return kernel;
  }

  public SiteTable sites() {
    return kernel.sites();
  }

  /** As {@code --drop-barrier} names them. */
  public List<String> droppedNames() {
    return barriers.names();
  }

  public List<BarrierOverride> dropped() {
    return dropped;
  }

  public Guests guests() {
    return guests;
  }

  public Patches patches() {
    return patches;
  }

  public KernelRecipe recipe() {
    return recipe;
  }

  /** The files of the out-of-tree modules. */
  public List<String> moduleFiles() {
    return kernel.modules().stream().flatMap(module -> module.files().stream()).toList();
  }

  /** The same kernel and guests with exactly these barriers dropped. See {@link #adopt}. */
  public Target dropping(List<String> names) {
    return new Target(kernel, DroppedBarriers.parse(names), guests, patches);
  }

  /**
   * Runs this target on a guest that was started for the same kernel, with any barriers dropped.
   */
  public JobRunner adopt(JobRunner runner) {
    return runner.dropping(dropped);
  }

  /** Starts a guest, which boots when it is first used. */
  public JobRunner start(BooleanSupplier cancelled) {
    return new JobRunner(guests.start(), sites(), cancelled);
  }

  public JobRunner start() {
    return start(() -> false);
  }
}
