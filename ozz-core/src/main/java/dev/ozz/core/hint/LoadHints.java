package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** The load test: let the other call run, then read old values after a hypothetical barrier. */
final class LoadHints {
  /** So many of the loads after a head or a write get a hint to themselves. */
  private static final int MOST_SINGLES = 3;

  /** Loads that come more shared steps after a head or a write than this are not paired with it. */
  private static final int FARTHEST = 32;

  private final int thread;
  private final Event firstRead;
  private final List<Candidate> found = new ArrayList<>();

  private LoadHints(int thread, Event firstRead) {
    this.thread = thread;
    this.firstRead = firstRead;
  }

  /**
   * The hints of one thread.
   *
   * @param showsDependencies whether the loads that depend on the other call are flagged
   * @param outsideLocks from a position to the last one at which the other call can run
   */
  static List<Candidate> of(
      int thread, List<Step> steps, boolean showsDependencies, IntUnaryOperator outsideLocks) {
    Optional<Step> first = steps.stream().filter(Step::isSharedRead).findFirst();
    if (first.isEmpty()) {
      return List.of();
    }
    LoadHints hints = new LoadHints(thread, first.get().event());
    hints.findUpToHeads(steps);
    if (showsDependencies) {
      hints.findPastHeads(steps);
    }
    hints.findPastWrites(steps, outsideLocks);
    return hints.found;
  }

  private void findUpToHeads(List<Step> steps) {
    List<Step> group = new ArrayList<>();
    for (Step step : steps) {
      if (step.isSharedRead()) {
        group.add(step);
      }
      if (Ordering.raises(step) || Ordering.isMarkedHead(step.event())) {
        slide(group);
        group.clear();
      }
    }
    slide(group);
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
      // What follows a plain head often depends on it, and then cannot be old.
      boolean weak = pivot.has(Event.Flag.HEAD);
      add(weak ? Candidate.Shape.MOVED_SWITCH : Candidate.Shape.SLIDING, start, pivot, old);
      add(Candidate.Shape.MOVED_SWITCH, pivot, pivot, old);
      // The call may come this way only if its earlier groups saw the other call's stores too.
      add(Candidate.Shape.MOVED_SWITCH, firstRead, pivot, old);
      add(Candidate.Shape.SINGLE, start, pivot, old.subList(0, 1));
    }
  }

  private void findPastHeads(List<Step> steps) {
    List<Step> window = steps.stream().filter(Ordering::bearsOnLoads).toList();
    for (int i = 0; i < window.size(); i++) {
      Step pivot = window.get(i);
      if (!pivot.isSharedRead() || Ordering.raises(pivot)) {
        continue;
      }
      List<Step> old = new ArrayList<>();
      boolean unlocked = false;
      boolean pastHead = Ordering.isMarkedHead(pivot.event());
      for (Step step : after(window, i)) {
        if (pastHead && mayBeOld(step) && !step.event().has(Event.Flag.DEPENDENT)) {
          old.add(step);
        }
        unlocked |= step.event().unlocks();
        if (Ordering.raises(step) && !Ordering.acquiresOnlyItself(step, unlocked)) {
          break;
        }
        pastHead |= Ordering.raises(step) || Ordering.isMarkedHead(step.event());
      }
      addWithSingles(
          ReorderKind.LOAD_LOAD, Candidate.Shape.PAST_HEAD, pivot.event(), pivot.event(), old);
    }
  }

  /**
   * A write and a later load change places if the load is old, too. That serves where the write
   * cannot wait: the other call updates its word, or takes the lock that it was made under.
   */
  private void findPastWrites(List<Step> steps, IntUnaryOperator outsideLocks) {
    List<Step> window =
        steps.stream()
            .filter(step -> step.isShared() || step.fence() || step.event().unlocks())
            .toList();
    for (int i = 0; i < window.size(); i++) {
      Step write = window.get(i);
      Event partner = write.partner();
      if (!write.event().writes()
          || write.fence()
          || partner == null
          || partner.order() == Event.Order.NO_RESULT) {
        continue;
      }
      List<Step> old = new ArrayList<>();
      boolean cannotWait = Ordering.isUpdate(write.event()) || !Ordering.mayDelay(write.event());
      for (Step step : after(window, i)) {
        if (step.fence()) {
          break;
        }
        cannotWait |= step.event().unlocks();
        if (cannotWait && mayBeOld(step) && !step.event().overlaps(write.event())) {
          old.add(step);
        }
      }
      if (!old.isEmpty()) {
        Event start = steps.get(outsideLocks.applyAsInt(write.position())).event();
        addWithSingles(
            ReorderKind.STORE_LOAD, Candidate.Shape.PAST_WRITE, start, write.event(), old);
      }
    }
  }

  private static List<Step> after(List<Step> window, int index) {
    return window.subList(index + 1, Math.min(window.size(), index + 1 + FARTHEST));
  }

  private static boolean mayBeOld(Step step) {
    return step.isSharedRead() && Ordering.mayBeOld(step.event());
  }

  private void addWithSingles(
      ReorderKind kind, Candidate.Shape shape, Event switchBefore, Event pivot, List<Step> old) {
    if (old.size() > 1) {
      add(kind, shape, switchBefore, pivot, old);
    }
    old.stream()
        .limit(MOST_SINGLES)
        .forEach(one -> add(kind, shape, switchBefore, pivot, List.of(one)));
  }

  private void add(Candidate.Shape shape, Event switchBefore, Event pivot, List<Step> old) {
    add(ReorderKind.LOAD_LOAD, shape, switchBefore, pivot, old);
  }

  private void add(
      ReorderKind kind, Candidate.Shape shape, Event switchBefore, Event pivot, List<Step> old) {
    Plan.Point point = Plan.Point.before(thread, switchBefore);
    found.add(
        new Candidate(kind, Plan.Action.READ_OLD_VALUE, shape, point, pivot, old, old.size()));
  }
}
