package dev.ozz.core.triage;

import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.BarrierOverride.Change;
import dev.ozz.core.model.Event;
import dev.ozz.core.report.MissingBarrier.Side;
import dev.ozz.core.site.SiteTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A barrier that might close a gap.
 *
 * @param override what has its effect at run time
 */
record Remedy(String name, Side side, BarrierOverride override) {
  /**
   * The barriers that a maintainer would write, the weakest first. A release or an acquire goes
   * first if the other thread uses its counterpart.
   *
   * @param link the other thread's access to the place of the gap's pivot, if that is known
   * @param returned the accesses that stand in a return statement, which no barrier can follow
   */
  static List<Remedy> of(
      Gap gap, @Nullable Event link, SiteTable sites, Predicate<Event> returned) {
    List<Remedy> remedies = new ArrayList<>();
    Event earlier = gap.earlier();
    Event later = gap.later();
    switch (gap.kind()) {
      case STORE_STORE -> {
        // In the kernel's model, only a full barrier orders a store that is merely overwritten.
        if (link == null || link.reads()) {
          if (link != null && (link.order() == Event.Order.ACQUIRE || link.loadsPointer())) {
            addRelease(later, remedies);
          }
          remedies.add(before(later, "smp_wmb()", Change.INSERT_WMB));
        }
      }
      case LOAD_LOAD -> {
        if (((link != null && link.order() == Event.Order.RELEASE) || returned.test(earlier))
            && isScalar(earlier, Event.Kind.LOAD)) {
          remedies.add(
              new Remedy(
                  "smp_load_acquire()",
                  Side.AT,
                  new BarrierOverride(earlier.site(), Change.STRENGTHEN)));
        }
        Event next = gap.between().stream().filter(Event::reads).findFirst().orElse(later);
        remedies.add(
            new Remedy(
                "smp_rmb()", Side.AFTER, new BarrierOverride(next.site(), Change.INSERT_RMB)));
      }
      case LOAD_STORE -> addRelease(later, remedies);
      case STORE_LOAD -> {}
    }
    remedies.add(full(gap, sites));
    return remedies;
  }

  private static void addRelease(Event store, List<Remedy> remedies) {
    if (isScalar(store, Event.Kind.STORE)) {
      remedies.add(
          new Remedy(
              "smp_store_release()",
              Side.AT,
              new BarrierOverride(store.site(), Change.STRENGTHEN)));
    }
  }

  /** Next to an atomic or a spinlock, a full barrier has a form that costs x86 nothing. */
  private static Remedy full(Gap gap, SiteTable sites) {
    if (gap.followsEarlier(sites)) {
      String name = Gap.isAtomic(gap.earlier()) ? "smp_mb__after_atomic()" : "smp_mb()";
      return new Remedy(
          name, Side.AFTER, new BarrierOverride(gap.earlier().site(), Change.APPEND_MB));
    }
    String name = "smp_mb()";
    if (Gap.isAtomic(gap.later())) {
      name = "smp_mb__before_atomic()";
    } else if (gap.endsUnderSpinlock(sites)) {
      name = "smp_mb__after_spinlock()";
    }
    return before(gap.later(), name, Change.INSERT_MB);
  }

  private static Remedy before(Event access, String name, Change change) {
    return new Remedy(name, Side.BEFORE, new BarrierOverride(access.site(), change));
  }

  private static boolean isScalar(Event access, Event.Kind kind) {
    return access.kind() == kind
        && !access.has(Event.Flag.PINNED)
        && !access.has(Event.Flag.COPY)
        && Integer.bitCount(access.size()) == 1
        && access.size() <= Long.BYTES;
  }
}
