package dev.ozz.core.hint;

import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Picks the candidates that move an access across one of some barriers. */
final class Crossing implements Predicate<Candidate> {
  private final Trace trace;
  private final NavigableSet<Integer> barriers = new TreeSet<>();

  Crossing(Trace trace, LongSet sites) {
    this.trace = trace;
    for (int i = 0; i < trace.events().size(); i++) {
      if (sites.contains(trace.events().get(i).site())) {
        barriers.add(i);
      }
    }
  }

  /** A release is itself the store that overtakes, and an acquire the load that is overtaken. */
  @Override
  public boolean test(Candidate candidate) {
    List<Step> requested = candidate.requested();
    int pivot = trace.positionOf(candidate.pivot());
    boolean loads = candidate.kind() == ReorderKind.LOAD_LOAD;
    int from = loads ? pivot : requested.get(0).position() + 1;
    int to = loads ? requested.get(requested.size() - 1).position() - 1 : pivot;
    Integer next = barriers.ceiling(from);
    return next != null && next <= to;
  }
}
