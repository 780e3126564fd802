package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Finds what would order a call's shared accesses if one of its barriers were gone. */
public final class Covers {
  private Covers() {}

  /**
   * The barrier, or the taking of the lock, that orders the nearest shared accesses on both sides
   * of the barrier at {@code sites}. Empty unless all that this barrier orders has such a cover.
   */
  public static Optional<Event> of(Trace own, Trace other, LongSet sites) {
    List<Event> events = own.events();
    int at =
        IntStream.range(0, events.size())
            .filter(i -> sites.contains(events.get(i).site()))
            .findFirst()
            .orElse(-1);
    if (at < 0) {
      return Optional.empty();
    }
    Event barrier = events.get(at);
    Set<Event> shared = new HashSet<>(own.conflictsWith(other));
    List<Event> covers = new ArrayList<>();
    for (ReorderKind kind : ReorderKind.values()) {
      int earlier =
          nearest(
              events, shared, Ordering.acquires(barrier) ? at : at - 1, -1, kind.earlierStores());
      int later =
          nearest(events, shared, Ordering.releases(barrier) ? at : at + 1, 1, kind.laterStores());
      if (!forbids(barrier, kind) || earlier < 0 || later <= earlier) {
        continue;
      }
      Optional<Event> cover =
          lockAround(own, other, earlier, later)
              .or(
                  () ->
                      barrierBetween(own.weakening(sites, Event.Order.ONCE), earlier, later, kind));
      // A load and a later store are mostly ordered by a branch, which no profile shows.
      if (cover.isEmpty() && kind != ReorderKind.LOAD_STORE) {
        return Optional.empty();
      }
      cover.ifPresent(covers::add);
    }
    return covers.stream().findFirst();
  }

  private static int nearest(
      List<Event> events, Set<Event> shared, int from, int step, boolean stores) {
    for (int i = from; i >= 0 && i < events.size(); i += step) {
      Event event = events.get(i);
      if (shared.contains(event) && (stores ? event.writes() : event.reads())) {
        return i;
      }
    }
    return -1;
  }

  private static boolean forbids(Event barrier, ReorderKind kind) {
    return switch (barrier.order()) {
      case WMB -> kind == ReorderKind.STORE_STORE;
      case RMB -> kind == ReorderKind.LOAD_LOAD;
      case RELEASE -> kind.laterStores();
      case ACQUIRE -> !kind.earlierStores();
      case ACQUIRE_RELEASE -> kind != ReorderKind.STORE_LOAD;
      case FULL, BEFORE_ATOMIC, AFTER_ATOMIC -> true;
      case PLAIN, ONCE, NO_RESULT -> false;
    };
  }

  private static Optional<Event> lockAround(Trace own, Trace other, int earlier, int later) {
    if (!own.isGuardedAgainst(other, earlier) || !own.isGuardedAgainst(other, later)) {
      return Optional.empty();
    }
    return own.events().subList(0, earlier).stream()
        .filter(event -> event.locks() && other.takenLocks().contains(event.address()))
        .filter(lock -> own.locksAt(earlier).includeAnyOf(LongSet.of(lock.address())))
        .reduce((one, next) -> next);
  }

  private static Optional<Event> barrierBetween(
      Trace trace, int earlier, int later, ReorderKind kind) {
    List<Event> events = trace.events();
    BitSet fences = Ordering.fences(events);
    return IntStream.rangeClosed(earlier, later)
        .filter(
            i ->
                switch (events.get(i).order()) {
                  case WMB, RMB -> forbids(events.get(i), kind);
                  case RELEASE -> i == later && kind.laterStores();
                  case ACQUIRE -> i == earlier && !kind.earlierStores();
                  default -> fences.get(i);
                })
        .mapToObj(events::get)
        .filter(event -> event.site() != 0)
        .findFirst();
  }
}
