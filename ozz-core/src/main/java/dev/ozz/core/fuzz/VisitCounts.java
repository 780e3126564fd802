package dev.ozz.core.fuzz;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Counts keys in a fixed space, however long a campaign runs. Keys that collide share a count. */
final class VisitCounts {
  private static final int SLOTS = 1 << 18;

  private final AtomicIntegerArray counts = new AtomicIntegerArray(SLOTS);

  int of(long key) {
    return counts.get(slotOf(key));
  }

  void add(long key) {
    counts.incrementAndGet(slotOf(key));
  }

  void clear(long key) {
    counts.set(slotOf(key), 0);
  }

  private static int slotOf(long key) {
    return (int) HashCommon.mix(key) & (SLOTS - 1);
  }
}
