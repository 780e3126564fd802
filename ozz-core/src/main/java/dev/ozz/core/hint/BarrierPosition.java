package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.EnumSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Where in a call a barrier stands or stood, told by the sites around it.
 *
 * @param at the sites of the barrier itself, or of the accesses that took its place
 * @param before the sites that come just after it
 * @param after the sites that come just before it
 * @param kinds the reorderings that it forbids
 */
public record BarrierPosition(LongSet at, LongSet before, LongSet after, Set<ReorderKind> kinds) {
  /** A barrier that has sites of its own. */
  public static BarrierPosition at(LongSet sites) {
    return new BarrierPosition(sites, LongSet.of(), LongSet.of(), EnumSet.allOf(ReorderKind.class));
  }

  public boolean isPassedBy(Trace trace) {
    return !gaps(trace, false).isEmpty();
  }

  /**
   * Whether the other call uses, among the accesses at {@code near}, one on each side that this
   * barrier would order. A lock or another barrier may still order them.
   */
  public boolean isSharedAcross(Trace own, Trace other, LongSet near) {
    for (ReorderKind kind : kinds) {
      IntSummaryStatistics earlier = positions(own, other, near, kind.earlierStores());
      IntSummaryStatistics later = positions(own, other, near, kind.laterStores());
      if (parts(gaps(own, kind == ReorderKind.LOAD_LOAD), earlier.getMin(), later.getMax())) {
        return true;
      }
    }
    return false;
  }

  /** Picks the candidates of a call that move an access across this position. */
  Predicate<Candidate> crossedIn(Trace trace) {
    NavigableSet<Integer> forStores = gaps(trace, false);
    NavigableSet<Integer> forLoads = gaps(trace, true);
    return candidate -> {
      List<Step> requested = candidate.requested();
      int pivot = trace.positionOf(candidate.pivot());
      int first = requested.get(0).position();
      return kinds.contains(candidate.kind())
          && switch (candidate.action()) {
            case DELAY_STORE -> parts(forStores, first, pivot);
            case READ_OLD_VALUE ->
                parts(forLoads, pivot, requested.get(requested.size() - 1).position());
            case READ_LATE -> parts(forStores, first, pivot) || parts(forLoads, first, pivot);
          };
    };
  }

  private static boolean parts(NavigableSet<Integer> gaps, int earlier, int later) {
    Integer gap = gaps.higher(earlier);
    return gap != null && gap <= later;
  }

  /**
   * The positions just before which the barrier stands. A release is itself the store that
   * overtakes, and an acquire the load that is overtaken.
   */
  private NavigableSet<Integer> gaps(Trace trace, boolean loads) {
    NavigableSet<Integer> gaps = new TreeSet<>();
    List<Event> events = trace.events();
    for (int i = 0; i < events.size(); i++) {
      long site = events.get(i).site();
      if (at.contains(site)) {
        gaps.add(loads ? i + 1 : i);
      }
      if (before.contains(site) && (i == 0 || !before.contains(events.get(i - 1).site()))) {
        gaps.add(i);
      }
      if (after.contains(site)
          && (i + 1 == events.size() || !after.contains(events.get(i + 1).site()))) {
        gaps.add(i + 1);
      }
    }
    return gaps;
  }

  private static IntSummaryStatistics positions(
      Trace own, Trace other, LongSet near, boolean stores) {
    Event.Kind kind = stores ? Event.Kind.STORE : Event.Kind.LOAD;
    return IntStream.range(0, own.events().size())
        .filter(
            i -> {
              Event event = own.events().get(i);
              return event.kind() == kind && near.contains(event.site()) && other.talksTo(event);
            })
        .summaryStatistics();
  }
}
