package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.List;

/**
 * A hint that is not yet spelled out. It costs constant space, so a long call can have many.
 *
 * @param action what is done to the first of {@code requested}; after a late read, the rest are
 *     delayed
 * @param requested a view, which may hold accesses that are not shared
 * @param weight how many of those the other call may see
 */
record Candidate(
    ReorderKind kind,
    Plan.Action action,
    Shape shape,
    Plan.Point point,
    Event pivot,
    List<Step> requested,
    int weight) {
  /** Of a longer group, only the accesses nearest to the barrier are reordered. */
  static final int MAX_REQUESTED = 256;

  /** Of a longer copy, the runtime delays this many bytes: those that the other call reads. */
  private static final int LONGEST_DELAYED = 4096;

  /** The paper's hints come first. The others reach what those step over. */
  enum Shape {
    /** All that is on one side of the barrier, with the switch at the edge of the group. */
    SLIDING,
    /** The same, with the switch elsewhere, in case the rest of the group hides the effect. */
    MOVED_SWITCH,
    /** Only the access next to the barrier, in case the others hide the effect. */
    SINGLE,
    /** With an RMW or an unlock among what is delayed. */
    WITH_UPDATES,
    /** Old loads after a head on which they do not depend, or after an unrelated acquire. */
    PAST_HEAD,
    /** Old loads after a write that cannot wait for them. */
    PAST_WRITE,
    /** A read that a later write overtakes. */
    LATE,
    /**
     * Every store before the barrier, shared or not. Halfway through this call, the other may read
     * what it read in neither profile, such as an earlier slot of an array.
     */
    BLIND
  }

  boolean readsOld() {
    return action == Plan.Action.READ_OLD_VALUE;
  }

  Hint toHint(Prospect prospect) {
    List<Plan.Request> requests = new ArrayList<>();
    List<Hint.Reordered> reordered = new ArrayList<>();
    for (Step step : requested) {
      requests.add(requestFor(step, requests.isEmpty()));
      Event partner = step.partner();
      if (partner != null) {
        reordered.add(new Hint.Reordered(step.event(), partner.site()));
      } else if (shape == Shape.BLIND) {
        reordered.add(new Hint.Reordered(step.event(), 0));
      }
    }
    return new Hint(
        kind, pivot, reordered, new Plan(point.thread(), List.of(point), requests), prospect);
  }

  private Plan.Request requestFor(Step step, boolean first) {
    Event event = step.event();
    if (readsOld()) {
      return Plan.Request.readOldValueAt(point.thread(), event);
    }
    if (first && action == Plan.Action.READ_LATE) {
      return Plan.Request.readLateAt(point.thread(), event);
    }
    Event partner = step.partner();
    long offset =
        partner == null || event.size() <= LONGEST_DELAYED
            ? 0
            : partner.address() - event.address();
    return Plan.Request.delayStoreAt(point.thread(), event).withSteps((int) Math.max(0, offset));
  }
}
