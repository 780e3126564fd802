package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a call takes a bit lock, or puts a reference that it did not take. If the switching call
 * holds that lock or a reference of its own at the switch, this one leaves its profile there.
 */
final class HeldWords {
  /** Keeps the cost of a forecast fixed. */
  private static final int MOST = 32;

  private final List<Claim> claims = new ArrayList<>();

  /** The switching call holds the word from one of its positions until another. */
  private record Claim(int position, int heldFrom, int heldUntil) {}

  /** {@code ownWrites} are those of the call that switches. */
  HeldWords(List<Event> events, AccessPositions ownWrites) {
    Long2IntOpenHashMap updates = new Long2IntOpenHashMap();
    events.stream().filter(HeldWords::isUpdate).forEach(one -> updates.addTo(one.address(), 1));
    for (int i = 0; i < events.size() && claims.size() < MOST; i++) {
      Event event = events.get(i);
      if (isUpdate(event)
          && (event.order() == Event.Order.ACQUIRE
              || (mayPut(event) && updates.get(event.address()) == 1))
          && ownWrites.first(event) < ownWrites.last(event)) {
        claims.add(new Claim(i, ownWrites.first(event), ownWrites.last(event)));
      }
    }
  }

  boolean failBefore(int position, int switchAt) {
    for (Claim claim : claims) {
      if (claim.position() < position
          && claim.heldFrom() <= switchAt
          && switchAt < claim.heldUntil()) {
        return true;
      }
    }
    return false;
  }

  private static boolean isUpdate(Event event) {
    return event.kind() == Event.Kind.RMW && Ordering.isData(event);
  }

  private static boolean mayPut(Event event) {
    return event.order() == Event.Order.RELEASE || event.order() == Event.Order.FULL;
  }
}
