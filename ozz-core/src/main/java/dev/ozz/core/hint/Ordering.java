package dev.ozz.core.hint;

import dev.ozz.core.model.Event;

/** What each event does to the store buffer and the load window, as the runtime has it. */
final class Ordering {
  private Ordering() {}

  /** Whether no earlier store can stay pending past this event. */
  static boolean flushes(Event event) {
    return switch (event.order()) {
      case FULL, ACQUIRE_RELEASE, BEFORE_ATOMIC, AFTER_ATOMIC -> true;
      case RELEASE -> !mayDelay(event);
      default -> false;
    };
  }

  /** Whether later loads are ordered after this event, and after those before it. */
  static boolean raises(Event event) {
    return switch (event.order()) {
      case FULL, ACQUIRE, ACQUIRE_RELEASE, RMB, BEFORE_ATOMIC, AFTER_ATOMIC -> true;
      case ONCE, RELEASE -> event.reads() && event.has(Event.Flag.HEAD);
      default -> false;
    };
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
}
