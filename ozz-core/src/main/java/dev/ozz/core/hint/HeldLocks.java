package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;

/** The addresses of the exclusive locks that a thread holds. */
record HeldLocks(LongList addresses) {
  static final HeldLocks NONE = new HeldLocks(LongList.of());

  /** Deeper nesting means that unlocks went unseen, so the oldest locks are forgotten. */
  private static final int MAX_DEPTH = 16;

  HeldLocks after(Event event) {
    if (!event.has(Event.Flag.LOCK) || !event.has(Event.Flag.EXCLUSIVE) || !event.writes()) {
      return this;
    }
    boolean takes = event.kind() == Event.Kind.RMW && event.order() == Event.Order.ACQUIRE;
    if (!takes && event.order() != Event.Order.RELEASE) {
      return this;
    }
    LongList next = new LongArrayList(addresses);
    next.rem(event.address());
    if (takes) {
      next.add(event.address());
    }
    if (next.size() > MAX_DEPTH) {
      next.removeLong(0);
    }
    return new HeldLocks(next);
  }

  boolean excludes(HeldLocks other) {
    for (int i = 0; i < addresses.size(); i++) {
      if (other.addresses.contains(addresses.getLong(i))) {
        return true;
      }
    }
    return false;
  }
}
