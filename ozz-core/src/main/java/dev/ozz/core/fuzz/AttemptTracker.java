package dev.ozz.core.fuzz;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongCollection;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;

/** A set of things to do once, shared by all guests. One that keeps failing is given up. */
final class AttemptTracker {
  private final int maxAttempts;
  private final LongSet done = new LongOpenHashSet();
  private final Long2IntOpenHashMap attempts = new Long2IntOpenHashMap();

  AttemptTracker(int maxAttempts) {
    this.maxAttempts = maxAttempts;
  }

  synchronized boolean isOpen(long key) {
    return !done.contains(key) && attempts.get(key) < maxAttempts;
  }

  /** Those of the keys that are neither done nor given up. */
  synchronized LongSet open(LongCollection keys) {
    return LongOpenHashSet.toSet(keys.longStream().filter(this::isOpen));
  }

  synchronized int countNotDone(LongCollection keys) {
    return (int) keys.longStream().filter(key -> !done.contains(key)).count();
  }

  synchronized void attempt(LongCollection keys) {
    keys.longStream().filter(this::isOpen).forEach(key -> attempts.addTo(key, 1));
  }

  /** Marks the keys as done, and returns those that were not. */
  synchronized LongSet finish(LongCollection keys) {
    keys.longStream().forEach(attempts::remove);
    return LongOpenHashSet.toSet(keys.longStream().filter(done::add));
  }

  synchronized void reopen(LongCollection keys) {
    keys.longStream().forEach(attempts::remove);
    done.removeAll(keys);
  }

  synchronized LongSet done() {
    return new LongOpenHashSet(done);
  }
}
