package dev.ozz.core.reproduce;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the kernel on which a finding is replayed. What the flags add goes on top of the
 * finding's own changes: without those the bug is gone anyway, and anything would seem to fix it.
 *
 * @param saved the finding's kernel
 * @param given what the flags say
 * @param drops the barriers that the flags drop
 */
public record ReplayKernel(KernelRecipe saved, KernelSpec given, List<String> drops) {
  /**
   * Builds it.
   *
   * @param expectFixed if no flag names a change to try, the finding's own changes are taken out
   * @param withoutOwn whether they are taken out in any case
   */
  public Target open(
      TargetOpener opener, boolean expectFixed, boolean withoutOwn, List<String> focus) {
    boolean bare = withoutOwn || (expectFixed && !namesAChange());
    boolean otherTree = isOtherTree();
    KernelPlan before = opener.plan(base(bare));
    KernelPlan plan = withGivenPatches(before).focusOn(focus);
    // Other code may have its fix where the dropped barrier was, and that must not be dropped.
    DroppedBarriers ownDrops =
        DroppedBarriers.parse(bare || (otherTree && expectFixed) ? List.of() : saved.dropBarrier());
    if (expectFixed && !given.modules().isEmpty()) {
      ownDrops = ownDrops.outside(plan.moduleFiles());
    }
    DroppedBarriers.parse(drops).checkAgainst(plan.source());
    ownDrops.checkAgainst(before.source());
    Kernel kernel = opener.build(plan);
    List<String> kept = ownDrops.after(plan.changesSince(before), kernel::sites).names();
    Target target =
        opener.open(
            plan,
            kernel,
            DroppedBarriers.parse(Stream.concat(kept.stream(), drops.stream()).toList()));
    if (!saved.changes().isEmpty()) {
      opener
          .progress()
          .note(
              "The finding was made with %s. Replaying with %s."
                  .formatted(String.join(" ", saved.changeFlags()), describe(target.recipe())));
    }
    return target;
  }

  /** The finding's source, with its own patches and none of the given ones. */
  public KernelPlan unpatched(TargetOpener opener) {
    return opener.plan(base(false));
  }

  private KernelSpec base(boolean bare) {
    KernelSpec own = saved.toSpec();
    return new KernelSpec(
        given.source() == null ? own.source() : given.source(),
        given.preset().equals(KernelSpec.DEFAULT_PRESET) ? own.preset() : given.preset(),
        given.configs().isEmpty() ? own.configs() : given.configs(),
        bare || isOtherTree() ? List.of() : own.apply(),
        bare || isOtherTree() ? List.of() : own.revert(),
        given.modules().isEmpty() ? own.modules() : given.modules());
  }

  private boolean isOtherTree() {
    return given.source() != null && !isSame(given.source(), saved.toSpec().source());
  }

  private boolean namesAChange() {
    return given.source() != null
        || Stream.of(drops, given.apply(), given.revert(), given.modules(), given.configs())
            .anyMatch(list -> !list.isEmpty());
  }

  /**
   * A patch that is among the finding's own is not applied twice, and reverting one takes it off.
   */
  private KernelPlan withGivenPatches(KernelPlan before) {
    if (given.apply().isEmpty() && given.revert().isEmpty()) {
      return before;
    }
    List<String> ownApply = before.spec().apply();
    List<String> ownRevert = before.spec().revert();
    List<String> apply = new ArrayList<>(except(ownApply, given.revert(), before));
    apply.addAll(except(given.apply(), apply, before));
    List<String> revert = new ArrayList<>(ownRevert);
    revert.addAll(except(except(given.revert(), ownApply, before), ownRevert, before));
    try {
      return before.withPatches(revert, apply);
    } catch (OzzException e) {
      if (e.kind() != OzzException.Kind.BAD_INPUT || (ownApply.isEmpty() && ownRevert.isEmpty())) {
        throw e;
      }
      throw OzzException.badInput(
          e.getMessage()
              + "\nIt was tried on top of the finding's own patches. If it replaces them, add --without-own-changes.",
          e);
    }
  }

  private static List<String> except(List<String> patches, List<String> others, KernelPlan plan) {
    Set<String> ids = others.stream().map(plan::patchId).collect(Collectors.toSet());
    return patches.stream().filter(patch -> !ids.contains(plan.patchId(patch))).toList();
  }

  private String describe(KernelRecipe now) {
    if (now.changes().equals(saved.changes())) {
      return "the same";
    }
    return now.changes().isEmpty() ? "no change" : String.join(" ", now.changeFlags());
  }

  private static boolean isSame(Path source, @Nullable Path own) {
    return source.toAbsolutePath().normalize().equals(own);
  }
}
