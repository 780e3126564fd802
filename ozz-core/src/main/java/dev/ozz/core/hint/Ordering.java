package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import java.util.BitSet;
import java.util.List;

/** What each event does to the store buffer and the load window, as the runtime has it. */
final class Ordering {
  private Ordering() {}

  /** The indexes of the events that act as a full barrier. */
  static BitSet fences(List<Event> events) {
    BitSet fences = new BitSet();
    boolean awaitsAtomic = false;
    boolean madeAtomic = false;
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      Event.Order order = event.order();
      boolean atomic = event.kind() == Event.Kind.RMW && order != Event.Order.PLAIN;
      fences.set(
          i,
          order == Event.Order.FULL
              || (event.kind() == Event.Kind.BARRIER && event.has(Event.Flag.PINNED))
              || (order == Event.Order.AFTER_ATOMIC && madeAtomic)
              || (atomic && awaitsAtomic));
      awaitsAtomic = order == Event.Order.BEFORE_ATOMIC || (awaitsAtomic && !atomic);
      madeAtomic |= atomic;
    }
    return fences;
  }

  /** Whether no earlier store can stay pending past this step. */
  static boolean flushes(Step step) {
    Event event = step.event();
    return step.fence() || (event.writes() && releases(event) && !mayDelay(event));
  }

  /** Whether later stores commit the earlier ones, which later loads may still pass. */
  static boolean drawsLine(Event event) {
    return event.kind() == Event.Kind.BARRIER
        && (event.order() == Event.Order.WMB || releases(event));
  }

  /** Whether later loads are ordered after this step, and after those before it. */
  static boolean raises(Step step) {
    Event event = step.event();
    return step.fence()
        || switch (event.order()) {
          case ACQUIRE, ACQUIRE_RELEASE, RMB -> true;
          case ONCE, RELEASE -> event.reads() && event.has(Event.Flag.HEAD);
          default -> false;
        };
  }

  private static boolean releases(Event event) {
    return event.order() == Event.Order.RELEASE || event.order() == Event.Order.ACQUIRE_RELEASE;
  }

  static boolean mayDelay(Event event) {
    return event.kind() == Event.Kind.STORE && isMovable(event);
  }

  static boolean mayBeOld(Event event) {
    return event.kind() == Event.Kind.LOAD && isMovable(event);
  }

  /** An access to data, as against a barrier or the inside of a lock. */
  static boolean isData(Event event) {
    return (event.reads() || event.writes()) && !event.has(Event.Flag.LOCK);
  }

  private static boolean isMovable(Event event) {
    return !event.has(Event.Flag.PINNED) && !event.has(Event.Flag.LOCK);
  }

  /**
   * The load that starts a {@code cmpxchg} loop looks like that of a pointer, but is of a count.
   */
  static boolean followsPointer(List<Event> events, int position) {
    Event load = events.get(position);
    if (!load.loadsPointer()) {
      return false;
    }
    Event next = events.get(Math.min(position + 1, events.size() - 1));
    return next.kind() != Event.Kind.RMW || next.address() != load.address();
  }
}
