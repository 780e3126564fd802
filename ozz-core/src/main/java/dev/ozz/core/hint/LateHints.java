package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The late test: a write overtakes an earlier read whose value it does not need. */
final class LateHints {
  /** A read that lies more events before the write than this is left alone. */
  private static final int FARTHEST = 1024;

  private LateHints() {}

  static List<Candidate> of(int thread, List<Step> steps) {
    List<Candidate> found = new ArrayList<>();
    Long2ObjectMap<Step> latest = new Long2ObjectOpenHashMap<>();
    List<Step> offered = new ArrayList<>();
    for (Step step : steps) {
      Event event = step.event();
      if (event.kind() == Event.Kind.UNUSED_READ) {
        Step read = latest.get(event.unusedSite());
        if (read != null && step.position() - read.position() <= FARTHEST) {
          offered.add(read);
        }
        continue;
      }
      // A write to the own stack leaves no event, so the offer may not be for this one.
      if (Ordering.isData(event) && !Ordering.releases(event)) {
        offered.forEach(
            read ->
                overtaking(thread, steps.subList(read.position(), step.position() + 1))
                    .ifPresent(found::add));
      }
      offered.clear();
      if (isWorthMoving(step)) {
        latest.put(event.site(), step);
      } else if (!latest.isEmpty()) {
        latest.remove(event.site());
      }
    }
    return found;
  }

  /** Two updates that return nothing, such as those of a counter, give the same in either order. */
  private static boolean isWorthMoving(Step step) {
    Event event = step.event();
    Event partner = step.partner();
    return partner != null
        && event.reads()
        && !step.fence()
        && !Ordering.acquires(event)
        && (event.order() != Event.Order.NO_RESULT || partner.order() != Event.Order.NO_RESULT);
  }

  /** {@code span} goes from the read to the write. The releases in it must be delayed. */
  private static Optional<Candidate> overtaking(int thread, List<Step> span) {
    Step read = span.get(0);
    Step write = span.get(span.size() - 1);
    List<Step> requested = new ArrayList<>(List.of(read));
    Event pivot = null;
    boolean pastRmb = false;
    boolean pastWmb = false;
    for (Step step : span.subList(1, span.size())) {
      Event event = step.event();
      if (Ordering.flushes(step)
          || event.kind() == Event.Kind.OPAQUE
          || event.overlaps(read.event())
          || (pastRmb && event.returnsValue())
          || (pastWmb && event.writes())
          || (event.locks() && requested.stream().anyMatch(one -> one.event().unlocks()))) {
        return Optional.empty();
      }
      pastRmb |= event.order() == Event.Order.RMB && read.event().returnsValue();
      pastWmb |= Ordering.drawsLine(event) && read.event().writes();
      if (event.writes() && Ordering.releases(event)) {
        requested.add(step.unshared());
      } else if (step.isShared() && (event.writes() || step.position() == write.position())) {
        pivot = event;
      }
    }
    return pivot == null || requested.size() > Candidate.MAX_REQUESTED
        ? Optional.empty()
        : Optional.of(
            new Candidate(
                ReorderKind.of(read.event().writes(), pivot.writes()),
                Plan.Action.READ_LATE,
                Candidate.Shape.LATE,
                Plan.Point.after(thread, write.event()),
                pivot,
                requested,
                1));
  }
}
