package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import org.jspecify.annotations.Nullable;

/**
 * An event of one call, seen against another call.
 *
 * @param partner an access of the other call that it conflicts with, if any
 * @param fence whether it acts as a full barrier here
 */
record Step(Event event, int position, @Nullable Event partner, boolean fence) {
  boolean isShared() {
    return partner != null;
  }

  /** Whether the other call writes what this reads. */
  boolean isSharedRead() {
    return event.reads() && partner != null && partner.writes();
  }

  /** The same step, where the other call's access to it does not matter. */
  Step unshared() {
    return new Step(event, position, null, fence);
  }
}
