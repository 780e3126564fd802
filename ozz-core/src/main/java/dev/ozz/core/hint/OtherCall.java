package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.List;

/** The other call of a pair, as a profile shows it: how far it gets if it starts at a switch. */
final class OtherCall {
  private final boolean ranSecond;
  private final HeldWords claims;
  private final Long2IntOpenHashMap firstLockUse = new Long2IntOpenHashMap();
  private final Long2IntOpenHashMap lastLockUse = new Long2IntOpenHashMap();
  private final Long2IntOpenHashMap firstExclusiveUse = new Long2IntOpenHashMap();

  /**
   * For each of its positions, a position of the switching call. If this one ran second, its reads
   * so far needed that call's writes up to there. If it ran first, they needed to precede them.
   */
  private final int[] anyRead;

  private final int[] pointerRead;
  private int lastOpaque = -1;

  /** {@code ownWrites} are those of the call that switches. */
  OtherCall(List<Event> events, AccessPositions ownWrites, boolean ranSecond) {
    this.ranSecond = ranSecond;
    this.claims = new HeldWords(events, ownWrites);
    anyRead = new int[events.size() + 1];
    pointerRead = new int[events.size() + 1];
    anyRead[0] = ranSecond ? -1 : AccessPositions.NEVER;
    pointerRead[0] = anyRead[0];
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      anyRead[i + 1] = anyRead[i];
      pointerRead[i + 1] = pointerRead[i];
      if (event.has(Event.Flag.LOCK) && event.writes()) {
        firstLockUse.putIfAbsent(event.address(), i);
        lastLockUse.put(event.address(), i);
        if (event.has(Event.Flag.EXCLUSIVE)) {
          firstExclusiveUse.putIfAbsent(event.address(), i);
        }
      } else if (event.returnsValue()) {
        int written = ranSecond ? ownWrites.last(event) : ownWrites.first(event);
        anyRead[i + 1] = stricter(anyRead[i], written);
        if (Ordering.followsPointer(events, i)) {
          pointerRead[i + 1] = stricter(pointerRead[i], written);
        }
      } else if (event.kind() == Event.Kind.OPAQUE && !event.frees()) {
        lastOpaque = i;
      }
    }
  }

  /** Whether it gets to {@code position} when the switching call stops at {@code switchAt}. */
  Outlook reaches(int position, int switchAt, HeldLocks held) {
    if (firstUse(firstLockUse, held.exclusive()) < position
        || firstUse(firstExclusiveUse, held.shared()) < position) {
      return Outlook.FUTILE;
    }
    if (!holds(pointerRead[position], switchAt) || claims.failBefore(position, switchAt)) {
      return Outlook.DOUBTFUL;
    }
    return holds(anyRead[position], switchAt) ? Outlook.SURE : Outlook.LIKELY;
  }

  /** Where it last wrote the lock word that {@code access} reads, or -1. */
  int lastUseOfLock(Event access) {
    return lastLockUse.getOrDefault(access.address(), -1);
  }

  /** Where it last ran code whose writes the runtime cannot see, or -1. */
  int lastOpaque() {
    return lastOpaque;
  }

  private int stricter(int one, int other) {
    return ranSecond ? Math.max(one, other) : Math.min(one, other);
  }

  private boolean holds(int written, int switchAt) {
    return ranSecond == (written <= switchAt);
  }

  private static int firstUse(Long2IntOpenHashMap uses, LongList locks) {
    int first = AccessPositions.NEVER;
    for (int i = 0; i < locks.size(); i++) {
      first = Math.min(first, uses.getOrDefault(locks.getLong(i), AccessPositions.NEVER));
    }
    return first;
  }
}
