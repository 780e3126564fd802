package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.List;

/**
 * A hint that is not yet spelled out. It costs constant space, so a long call can have many.
 *
 * @param requested what to delay or read old: a view, which may hold accesses that are not shared
 * @param weight how many of those the other call may see
 */
record Candidate(
    ReorderKind kind,
    Shape shape,
    Plan.Point point,
    Event pivot,
    List<Step> requested,
    int weight) {
  /** Of a longer group, only the accesses nearest to the barrier are reordered. */
  static final int MAX_REQUESTED = 256;

  /** The paper's hints come first. The others reach what those step over. */
  enum Shape {
    /** All that is on one side of the barrier, with the switch at the edge of the group. */
    SLIDING,
    /** The same, with the switch elsewhere, in case the rest of the group hides the effect. */
    MOVED_SWITCH,
    /** Only the access next to the barrier, in case the others hide the effect. */
    SINGLE,
    /**
     * Every store before the barrier, shared or not. Halfway through this call, the other may read
     * what it read in neither profile, such as an earlier slot of an array.
     */
    BLIND
  }

  Hint toHint(Prospect prospect) {
    int thread = point.thread();
    boolean blind = shape == Shape.BLIND;
    List<Plan.Request> requests = new ArrayList<>();
    List<Hint.Reordered> reordered = new ArrayList<>();
    for (Step step : requested) {
      requests.add(
          kind == ReorderKind.LOAD_LOAD
              ? Plan.Request.readOldValueAt(thread, step.event())
              : Plan.Request.delayStoreAt(thread, step.event()));
      Event partner = step.partner();
      if (partner != null) {
        reordered.add(new Hint.Reordered(step.event(), partner.site()));
      } else if (blind) {
        reordered.add(new Hint.Reordered(step.event(), 0));
      }
    }
    return new Hint(kind, pivot, reordered, new Plan(thread, List.of(point), requests), prospect);
  }
}
