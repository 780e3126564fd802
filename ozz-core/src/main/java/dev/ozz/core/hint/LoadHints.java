package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.List;

/** The load test: let the other call run, then read old values after a hypothetical barrier. */
final class LoadHints {
  private final int thread;
  private final Event firstRead;
  private final List<Candidate> found = new ArrayList<>();

  private LoadHints(int thread, Event firstRead) {
    this.thread = thread;
    this.firstRead = firstRead;
  }

  static List<Candidate> of(int thread, List<Step> steps) {
    return steps.stream()
        .filter(Step::isSharedRead)
        .findFirst()
        .map(first -> new LoadHints(thread, first.event()).find(steps))
        .orElse(List.of());
  }

  private List<Candidate> find(List<Step> steps) {
    List<Step> group = new ArrayList<>();
    for (Step step : steps) {
      if (step.isSharedRead()) {
        group.add(step);
      }
      if (Ordering.raises(step)) {
        slide(group);
        group.clear();
      }
    }
    slide(group);
    return found;
  }

  private void slide(List<Step> group) {
    List<Step> movable = group.stream().filter(step -> Ordering.mayBeOld(step.event())).toList();
    int passed = 0;
    for (Step step : group) {
      Event pivot = step.event();
      passed += Ordering.mayBeOld(pivot) ? 1 : 0;
      if (passed == movable.size()) {
        return;
      }
      List<Step> old =
          movable.subList(passed, Math.min(movable.size(), passed + Candidate.MAX_REQUESTED));
      Event start = group.get(0).event();
      // A plain head that reads the new value raises the floor, so that little can be old after it.
      boolean weak = pivot.has(Event.Flag.HEAD);
      add(weak ? Candidate.Shape.MOVED_SWITCH : Candidate.Shape.SLIDING, start, pivot, old);
      add(Candidate.Shape.MOVED_SWITCH, pivot, pivot, old);
      // The call may come this way only if its earlier groups saw the other call's stores too.
      add(Candidate.Shape.MOVED_SWITCH, firstRead, pivot, old);
      add(Candidate.Shape.SINGLE, start, pivot, old.subList(0, 1));
    }
  }

  private void add(Candidate.Shape shape, Event switchBefore, Event pivot, List<Step> old) {
    Plan.Point point = Plan.Point.before(thread, switchBefore);
    found.add(new Candidate(ReorderKind.LOAD_LOAD, shape, point, pivot, old, old.size()));
  }
}
