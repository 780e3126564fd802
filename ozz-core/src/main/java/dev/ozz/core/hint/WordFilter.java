package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.HashCommon;

/** A set of memory words that may hold too many, and is small enough to stay in the CPU's cache. */
final class WordFilter {
  private static final int BITS = 1 << 15;

  /** The key of an access to several words. Every filter holds it. */
  private static final int ANYWHERE = 0;

  private final long[] bits = new long[BITS / Long.SIZE];

  WordFilter() {
    set(ANYWHERE);
  }

  static int keyOf(Event event) {
    return words(event) > 1 ? ANYWHERE : keyOf(firstWord(event));
  }

  void add(Event event) {
    long first = firstWord(event);
    for (int i = words(event) - 1; i >= 0; i--) {
      set(keyOf(first + i));
    }
  }

  boolean mayHold(int key) {
    return (bits[key / Long.SIZE] & 1L << key) != 0;
  }

  private void set(int key) {
    bits[key / Long.SIZE] |= 1L << key;
  }

  private static int keyOf(long word) {
    return (int) HashCommon.mix(word) & (BITS - 1);
  }

  private static long firstWord(Event event) {
    return event.address() >>> 3;
  }

  private static int words(Event event) {
    int offset = (int) event.address() & (Long.BYTES - 1);
    return event.size() <= 0 ? 0 : (offset + event.size() + Long.BYTES - 1) / Long.BYTES;
  }
}
