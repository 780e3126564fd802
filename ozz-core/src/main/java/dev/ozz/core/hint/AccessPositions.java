package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.function.Predicate;

/** When a call first and last touched each byte, as positions in its profile. */
final class AccessPositions {
  static final int NEVER = Integer.MAX_VALUE;

  private static final int WORD = Long.BYTES;

  /** The runtime follows no longer access byte by byte. */
  private static final int MAX_BYTES = 256;

  /** By word: the first position of each byte, then the last, both plus one. */
  private final Long2ObjectMap<int[]> words = new Long2ObjectOpenHashMap<>();

  AccessPositions(List<Event> events, Predicate<Event> counts) {
    for (int position = 0; position < events.size(); position++) {
      Event event = events.get(position);
      if (counts.test(event)) {
        add(event, position + 1);
      }
    }
  }

  /** The first position that overlaps {@code event}, or {@link #NEVER}. */
  int first(Event event) {
    return find(event, true);
  }

  /** The last position that overlaps {@code event}, or -1. */
  int last(Event event) {
    return find(event, false);
  }

  private void add(Event event, int mark) {
    long end = end(event);
    for (long at = event.address(); at < end; ) {
      int[] marks = words.computeIfAbsent(at & -WORD, word -> new int[2 * WORD]);
      do {
        int offset = (int) (at & (WORD - 1));
        marks[offset] = marks[offset] == 0 ? mark : marks[offset];
        marks[WORD + offset] = mark;
      } while (++at < end && at % WORD != 0);
    }
  }

  private int find(Event event, boolean first) {
    int found = first ? NEVER : -1;
    long end = end(event);
    for (long word = event.address() & -WORD; word < end; word += WORD) {
      int[] marks = words.get(word);
      long stop = Math.min(end, word + WORD);
      for (long at = Math.max(word, event.address()); marks != null && at < stop; at++) {
        int mark = marks[(int) (at - word) + (first ? 0 : WORD)];
        if (mark != 0) {
          found = first ? Math.min(found, mark - 1) : Math.max(found, mark - 1);
        }
      }
    }
    return found;
  }

  private static long end(Event event) {
    return event.address() + Math.min(event.size(), MAX_BYTES);
  }
}
