package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.HashSet;
import java.util.List;
import java.util.stream.LongStream;

/**
 * One hypothetical missing barrier, and the test that shows what would happen without it.
 *
 * @param pivot the access that the barrier would precede; with old loads, the access it would
 *     follow
 * @param reordered the accesses that cross the barrier, in program order
 */
public record Hint(
    ReorderKind kind, Event pivot, List<Reordered> reordered, Plan plan, Prospect prospect) {
  /** An access that is delayed or old, and the other call's site that it conflicts with, or 0. */
  public record Reordered(Event access, long partnerSite) {}

  public Hint {
    reordered = List.copyOf(reordered);
  }

  /** A hint of which nothing is known but whether its test is likely to have an effect. */
  public Hint(
      ReorderKind kind, Event pivot, List<Reordered> reordered, Plan plan, boolean doubtful) {
    this(
        kind,
        pivot,
        reordered,
        plan,
        new Prospect(doubtful ? Outlook.DOUBTFUL : Outlook.LIKELY, false, false));
  }

  /** Whether the profiles suggest that the test will have no effect. */
  public boolean doubtful() {
    return prospect.outlook().compareTo(Outlook.DOUBTFUL) >= 0;
  }

  /** The thread whose accesses are reordered. */
  public int thread() {
    return plan.reorderingThread();
  }

  /** Whether not even a campaign with nothing else to do runs it. */
  public boolean futile() {
    return prospect.outlook() == Outlook.FUTILE;
  }

  Plan.Action action() {
    return plan.requests().get(0).action();
  }

  /**
   * Whether this switches where {@code other} does and reorders all that it reorders. If no load
   * then misses a store, none can under {@code other}.
   */
  public boolean subsumes(Hint other) {
    return plan.points().equals(other.plan.points())
        && new HashSet<>(plan.requests()).containsAll(other.plan.requests());
  }

  /** Names one of this hint's reorderings by its sites, the same way in every program. */
  public long keyOf(Reordered one) {
    long secondSwitch = plan.points().size() > 1 ? HashCommon.mix(plan.points().get(1).site()) : 0;
    return tripleOf(one.access().site(), one.partnerSite()) + secondSwitch;
  }

  /** A hash of a reordered site, the site that it passes here, and the site that observes it. */
  public long tripleOf(long reorderedSite, long observingSite) {
    return HashCommon.mix(HashCommon.mix(pivot.site()) + reorderedSite) + observingSite;
  }

  public LongStream keys() {
    return reordered.stream().mapToLong(this::keyOf);
  }
}
