package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import java.util.BitSet;
import java.util.List;

/** What each event does to the store buffer and the load window, as the runtime has it. */
final class Ordering {
  /** A barrier that is this many events from an access is taken to be there for it. */
  private static final int NEAR = 4;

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

  /** Whether no earlier store can stay pending past this step, whatever a test asks. */
  static boolean flushes(Step step) {
    Event event = step.event();
    return step.fence() || (event.writes() && releases(event) && !mayDelay(event));
  }

  /** Whether later stores commit the earlier ones, which later loads may still pass. */
  static boolean drawsLine(Event event) {
    return event.kind() == Event.Kind.BARRIER
        && (event.order() == Event.Order.WMB || releases(event));
  }

  /** Whether all later loads are ordered after this step, and as a rule after those before it. */
  static boolean raises(Step step) {
    return step.fence() || acquires(step.event()) || step.event().order() == Event.Order.RMB;
  }

  /**
   * Whether this is an acquire that an earlier load may pass, since that load leads neither to its
   * address nor, by way of an unlock, to its lock.
   */
  static boolean acquiresOnlyItself(Step step, boolean afterUnlock) {
    Event event = step.event();
    return !step.fence()
        && event.reads()
        && acquires(event)
        && !step.isSharedRead()
        && !event.has(Event.Flag.DEPENDENT)
        && !(afterUnlock && event.has(Event.Flag.LOCK));
  }

  /** Whether this step bears on how old a later load may be. */
  static boolean bearsOnLoads(Step step) {
    return step.isSharedRead()
        || raises(step)
        || isMarkedHead(step.event())
        || step.event().unlocks();
  }

  /** Whether the later loads that get their address from this one are ordered after it. */
  static boolean isMarkedHead(Event event) {
    return event.reads()
        && event.has(Event.Flag.HEAD)
        && (event.order() == Event.Order.ONCE || event.order() == Event.Order.RELEASE);
  }

  /** Whether the code asks, with no lock, that what follows this access be ordered after it. */
  static boolean ordersLater(List<Event> events, int position) {
    Event event = events.get(position);
    return acquires(event)
        || isMarkedHead(event)
        || hasBarrier(events.subList(position, Math.min(events.size(), position + NEAR + 1)));
  }

  /** The same for what comes before it. */
  static boolean ordersEarlier(List<Event> events, int position) {
    return releases(events.get(position))
        || hasBarrier(events.subList(Math.max(0, position - NEAR), position));
  }

  private static boolean hasBarrier(List<Event> events) {
    return events.stream()
        .anyMatch(
            one ->
                one.kind() == Event.Kind.BARRIER
                    && !one.has(Event.Flag.LOCK)
                    && !one.has(Event.Flag.PINNED));
  }

  static boolean acquires(Event event) {
    return event.order() == Event.Order.ACQUIRE || event.order() == Event.Order.ACQUIRE_RELEASE;
  }

  static boolean releases(Event event) {
    return event.order() == Event.Order.RELEASE || event.order() == Event.Order.ACQUIRE_RELEASE;
  }

  static boolean mayDelay(Event event) {
    return event.unlocks()
        || (event.writes() && event.order() != Event.Order.FULL && isMovable(event));
  }

  /** An RMW or an unlock, which commits as soon as the other thread writes or locks there. */
  static boolean isUpdate(Event event) {
    return event.kind() == Event.Kind.RMW || event.unlocks();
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
    return events.get(position).loadsPointer() && !startsUpdate(events, position);
  }

  /** Whether this load only fetches the value for a {@code cmpxchg}. */
  static boolean startsUpdate(List<Event> events, int position) {
    int next = position + 1;
    while (next < events.size() && events.get(next).kind() == Event.Kind.UNUSED_READ) {
      next++;
    }
    return next < events.size()
        && events.get(next).kind() == Event.Kind.RMW
        && events.get(next).address() == events.get(position).address();
  }
}
