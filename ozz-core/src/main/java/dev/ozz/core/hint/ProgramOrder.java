package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import java.util.List;

/** Says whether the memory model keeps two accesses of one call in their order. */
public final class ProgramOrder {
  private ProgramOrder() {}

  /**
   * Where a profile cannot tell, they count as ordered.
   *
   * @param kind which of the two matter as a store, and which as a load
   */
  public static boolean holds(List<Event> events, Event earlier, Event later, ReorderKind kind) {
    int from = events.indexOf(earlier);
    int to = events.indexOf(later);
    int fence = Ordering.fences(events).nextSetBit(Math.max(0, from));
    if (from < 0 || to <= from || (fence >= 0 && fence <= to)) {
      return true;
    }
    List<Event> span = events.subList(from, to + 1);
    return switch (kind) {
      case STORE_LOAD -> false;
      case STORE_STORE ->
          Ordering.releases(later)
              || unlocksThenLocks(span)
              || span.stream().anyMatch(Ordering::drawsLine);
      case LOAD_LOAD ->
          later.has(Event.Flag.DEPENDENT)
              || span.stream()
                  .anyMatch(one -> Ordering.acquires(one) || one.order() == Event.Order.RMB);
      case LOAD_STORE ->
          Ordering.acquires(earlier)
              || Ordering.releases(later)
              || unlocksThenLocks(span)
              || !isOfferedBefore(events, to, earlier);
    };
  }

  private static boolean unlocksThenLocks(List<Event> span) {
    return span.stream().dropWhile(one -> !one.unlocks()).anyMatch(Event::locks);
  }

  private static boolean isOfferedBefore(List<Event> events, int write, Event read) {
    for (int i = write - 1; events.get(i).kind() == Event.Kind.UNUSED_READ; i--) {
      if (events.get(i).unusedSite() == read.site()) {
        return true;
      }
    }
    return false;
  }
}
