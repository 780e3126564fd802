package dev.ozz.core.pattern;

import dev.ozz.core.model.Event;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Picks what orders, out of all that a thread did between two accesses of a pattern. */
final class Fences {
  private static final String UNLOCK = "unlock";

  private Fences() {}

  /** The first of each sort, or just the one that orders everything. */
  static List<Event> among(List<Event> events) {
    for (Event event : events) {
      if (event.order() == Event.Order.FULL) {
        return List.of(event);
      }
    }
    boolean needsAtomic = events.stream().anyMatch(Fences::isHalfOfAtomic);
    Set<String> sorts = new HashSet<>();
    return events.stream()
        .filter(event -> orders(event) || (needsAtomic && event.kind() == Event.Kind.RMW))
        .filter(event -> sorts.add(sortOf(event, sorts)))
        .toList();
  }

  /** A lock after an unlock orders more than one before it. */
  private static String sortOf(Event event, Set<String> earlier) {
    if (event.locks()) {
      return earlier.contains(UNLOCK) ? "lock after unlock" : "lock";
    }
    return event.unlocks() ? UNLOCK : event.kind() + " " + event.order();
  }

  private static boolean isHalfOfAtomic(Event event) {
    return event.order() == Event.Order.BEFORE_ATOMIC || event.order() == Event.Order.AFTER_ATOMIC;
  }

  private static boolean orders(Event event) {
    return switch (event.order()) {
      case PLAIN, ONCE, NO_RESULT -> false;
      case ACQUIRE, RELEASE, ACQUIRE_RELEASE -> event.reads() || event.writes();
      default -> true;
    };
  }
}
