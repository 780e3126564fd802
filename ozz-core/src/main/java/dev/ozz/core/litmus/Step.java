package dev.ozz.core.litmus;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.List;

/**
 * An event that belongs to the test, and not to the inside of a lock or of RCU.
 *
 * @param variable the bit of the variable that it accesses, or 0
 * @param overtakes the sites of the earlier reads on which it does not depend
 */
record Step(Event event, Role role, long variable, Footprint footprint, List<Long> overtakes) {
  private Step(Event event, Role role, long variable, Footprint footprint) {
    this(event, role, variable, footprint, List.of());
  }

  /** What the explorer can do with a step. */
  enum Role {
    LOAD,
    /** A store, an RMW or an unlock. */
    STORE,
    /** The end of a grace period, which may have let the other thread run. */
    GRACE,
    /** A turn of a loop that waits for a lock. */
    SPIN,
    OTHER
  }

  /** The steps among a thread's events, in a guest whose variables start at {@code base}. */
  static List<Step> among(List<Event> events, long base) {
    List<Step> steps = new ArrayList<>();
    boolean fencesNextRmw = false;
    List<Long> unused = new ArrayList<>();
    for (Event event : events) {
      long word = Math.floorDiv(event.address() - base, Long.BYTES);
      if (event.kind() == Event.Kind.UNUSED_READ) {
        unused.add(event.unusedSite());
      } else if (event.unlocks()) {
        steps.add(new Step(event, Role.STORE, 0, Footprint.NONE));
      } else if (event.kind() == Event.Kind.SPIN) {
        steps.add(new Step(event, Role.SPIN, 0, Footprint.NONE));
      } else if (event.kind() == Event.Kind.BARRIER) {
        if (event.site() != 0 && !event.has(Event.Flag.PINNED)) {
          fencesNextRmw |= event.order() == Event.Order.BEFORE_ATOMIC;
          steps.add(new Step(event, Role.OTHER, 0, new Footprint(window(event), 0)));
        }
      } else if (word >= 0 && word < Layout.VARIABLES) {
        steps.add(access(event, 1L << word, fencesNextRmw, List.copyOf(unused)));
        unused.clear();
      } else if (word >= Layout.LOCK_MARKS && word <= Layout.GRACE_MARK) {
        steps.add(mark(event, (int) word));
      }
    }
    return List.copyOf(steps);
  }

  /** A full barrier closes the window on every store before it, as if it read them all. */
  private static long window(Event event) {
    boolean full = event.order() == Event.Order.FULL || event.order() == Event.Order.AFTER_ATOMIC;
    return full ? Footprint.ALL_VARIABLES : 0;
  }

  private static Step access(Event event, long variable, boolean afterFence, List<Long> overtakes) {
    long reads = afterFence ? Footprint.ALL_VARIABLES : window(event);
    Role role =
        event.writes() ? (event.order() == Event.Order.FULL ? Role.OTHER : Role.STORE) : Role.LOAD;
    return new Step(
        event,
        role,
        variable,
        new Footprint(reads | (event.writes() ? 0 : variable), event.writes() ? variable : 0),
        overtakes);
  }

  private static Step mark(Event event, int word) {
    if (word == Layout.GRACE_MARK) {
      return new Step(
          event, Role.GRACE, 0, new Footprint(Footprint.ALL_VARIABLES, Footprint.READERS));
    }
    // Holding a spinlock holds up a grace period too.
    long lock = word == Layout.READER_MARK ? 0 : 1L << (word - Layout.LOCK_MARKS);
    return new Step(event, Role.OTHER, 0, new Footprint(Footprint.READERS, lock));
  }

  Plan.Request delay(int thread) {
    return Plan.Request.delayStoreAt(thread, event);
  }

  Plan.Request readOld(int thread, int stores) {
    return new Plan.Request(
        thread, event.site(), event.occurrence(), Plan.Action.READ_OLD_VALUE, stores);
  }
}
