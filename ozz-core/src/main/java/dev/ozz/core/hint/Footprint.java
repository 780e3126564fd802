package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The bytes that one call touches, indexed so that finding a conflict costs a hash look-up. */
final class Footprint {
  private static final int LINE_SHIFT = 6;
  private static final int LINE_BYTES = 1 << LINE_SHIFT;

  /** Only the start of a longer access is compared. */
  private static final int MAX_ACCESS_BYTES = 1 << 16;

  /** Keeps a look-up's cost constant however many sites touch one line. */
  private static final int MAX_USES_PER_LINE = 256;

  private final Long2ObjectMap<Line> lines = new Long2ObjectOpenHashMap<>();

  /** Most look-ups find nothing, which the masks show without a search. */
  private static final class Line {
    private final List<Use> uses = new ArrayList<>(2);
    private long touched;
    private long changed;
  }

  /** The bytes of one line, a bit each, that one site touches under one set of locks. */
  private static final class Use {
    private final Event event;

    /** The event's own, kept here to spare a search a cache miss for each use. */
    private final long word;

    private final HeldLocks locks;
    private long bytes;

    Use(Event event, HeldLocks locks, long bytes) {
      this.event = event;
      this.word = event.word();
      this.locks = locks;
      this.bytes = bytes;
    }
  }

  void add(Event event, HeldLocks locks) {
    for (int i = 0; i < lineCount(event); i++) {
      Line line = lines.computeIfAbsent(firstLine(event) + i, number -> new Line());
      long bytes = bytesInLine(event, i);
      line.touched |= bytes;
      line.changed |= event.kind() == Event.Kind.LOAD ? 0 : bytes;
      merge(line.uses, event, locks, bytes);
    }
  }

  /**
   * An access that overlaps {@code event}, where one of the two writes and no lock covers both. For
   * a store it is a read if there is one, since only a read can miss that store. Failing all else,
   * it is a free of those bytes.
   */
  @Nullable Event conflictWith(Event event, HeldLocks locks) {
    Event overwriter = null;
    for (int i = 0; i < lineCount(event); i++) {
      long bytes = bytesInLine(event, i);
      Line line = lines.get(firstLine(event) + i);
      if (line == null || (bytes & (event.writes() ? line.touched : line.changed)) == 0) {
        continue;
      }
      for (Use use : line.uses) {
        if ((use.bytes & bytes) == 0 || use.locks.excludes(locks)) {
          continue;
        }
        if ((event.writes() && use.event.reads()) || (event.reads() && use.event.writes())) {
          return use.event;
        }
        if (overwriter == null && (event.writes() || use.event.frees())) {
          overwriter = use.event;
        }
      }
    }
    return overwriter;
  }

  private static void merge(List<Use> uses, Event event, HeldLocks locks, long bytes) {
    for (Use use : uses) {
      if (Event.siteOf(use.word) == event.site()
          && Event.kindOf(use.word) == event.kind()
          && use.locks.equals(locks)) {
        use.bytes |= bytes;
        return;
      }
    }
    if (uses.size() < MAX_USES_PER_LINE) {
      uses.add(new Use(event, locks, bytes));
    }
  }

  private static long firstLine(Event event) {
    return event.address() >>> LINE_SHIFT;
  }

  private static int offset(Event event) {
    return (int) (event.address() & (LINE_BYTES - 1));
  }

  private static int end(Event event) {
    return offset(event) + Math.min(event.size(), MAX_ACCESS_BYTES);
  }

  private static int lineCount(Event event) {
    return event.size() <= 0 ? 0 : (end(event) + LINE_BYTES - 1) >> LINE_SHIFT;
  }

  private static long bytesInLine(Event event, int line) {
    int from = line == 0 ? offset(event) : 0;
    int to = Math.min(LINE_BYTES, end(event) - line * LINE_BYTES);
    return (-1L >>> (LINE_BYTES - (to - from))) << from;
  }
}
