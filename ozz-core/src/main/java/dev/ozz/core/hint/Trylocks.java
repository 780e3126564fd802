package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;

/**
 * The spinlocks that a call only tries to take. A trylock loads the lock's word first, and {@code
 * spin_lock()} does not. A mutex, whose word is longer, shows no such difference.
 */
final class Trylocks {
  private final LongSet tried = new LongOpenHashSet();
  private final Long2IntOpenHashMap failures = new Long2IntOpenHashMap();

  Trylocks(Trace trace) {
    List<Event> events = trace.events();
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      if (event.locks()) {
        failures.remove(event.address());
      } else if (loadsSpinlock(event)
          && !trace.locksAt(i).includeAnyOf(LongSet.of(event.address()))) {
        tried.add(event.address());
        failures.put(event.address(), i);
      }
    }
  }

  boolean include(Event unlock) {
    return tried.contains(unlock.address());
  }

  /** Where the call last found that lock held, if it went on without it. Otherwise -1. */
  int lastFailure(Event unlock) {
    return failures.getOrDefault(unlock.address(), -1);
  }

  private static boolean loadsSpinlock(Event event) {
    return event.has(Event.Flag.LOCK)
        && event.kind() == Event.Kind.LOAD
        && event.order() == Event.Order.ONCE
        && event.size() == Integer.BYTES;
  }
}
