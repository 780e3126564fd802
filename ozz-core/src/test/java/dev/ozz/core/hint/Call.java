package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds a call's profile. Sites are small numbers, and variables are addresses. */
final class Call {
  private final List<Event> events = new ArrayList<>();
  private final Map<Long, Integer> occurrences = new HashMap<>();

  Call add(long site, Event.Kind kind, Event.Order order, long at, int size, Event.Flag... flags) {
    int occurrence = occurrences.merge(site, 1, Integer::sum);
    events.add(new Event(Event.word(site, kind, order, flags), occurrence, at, size));
    return this;
  }

  Call store(long site, long at, Event.Flag... flags) {
    return add(site, Event.Kind.STORE, Event.Order.PLAIN, at, 8, flags);
  }

  Call release(long site, long at) {
    return add(site, Event.Kind.STORE, Event.Order.RELEASE, at, 8);
  }

  Call load(long site, long at, Event.Flag... flags) {
    return load(site, at, Event.Order.PLAIN, flags);
  }

  Call load(long site, long at, Event.Order order, Event.Flag... flags) {
    return add(site, Event.Kind.LOAD, order, at, 8, flags);
  }

  Call update(long site, long at, Event.Order order) {
    return add(site, Event.Kind.RMW, order, at, 8);
  }

  /** The next write does not depend on the read at {@code site}. */
  Call unused(long site) {
    return add(0, Event.Kind.UNUSED_READ, Event.Order.PLAIN, site, 0);
  }

  Call barrier(Event.Order order) {
    return add(900, Event.Kind.BARRIER, order, 0, 0);
  }

  Call lock(long at) {
    return add(
        901, Event.Kind.RMW, Event.Order.ACQUIRE, at, 4, Event.Flag.LOCK, Event.Flag.EXCLUSIVE);
  }

  Call unlock(long at) {
    return add(
        902, Event.Kind.STORE, Event.Order.RELEASE, at, 1, Event.Flag.LOCK, Event.Flag.EXCLUSIVE);
  }

  Call readLock(long at) {
    return add(903, Event.Kind.RMW, Event.Order.ACQUIRE, at, 8, Event.Flag.LOCK);
  }

  Trace trace() {
    return new Trace(events);
  }

  List<PairProfile> against(Call other) {
    return List.of(new PairProfile(0, trace(), other.trace()));
  }
}
