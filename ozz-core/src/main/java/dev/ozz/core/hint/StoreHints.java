package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.List;

/** The store test: delay the stores before a hypothetical barrier, and switch after it. */
final class StoreHints {
  private final int thread;
  private final List<Candidate> found = new ArrayList<>();

  /** A place for the barrier: before {@code pivot}, after {@code pending} delayable stores. */
  private record Position(Event pivot, int pending, int weight) {}

  /** The stores that can be pending together, and the runs of accesses that can overtake them. */
  private static final class Group {
    private final List<Step> stores = new ArrayList<>();
    private final List<List<Position>> runs = new ArrayList<>();
    private boolean runIsOpen;
    private int weight;

    /** A store that nobody reads is delayed only so that it does not commit the earlier ones. */
    void delay(Step step, boolean commitsEarlier) {
      if (Ordering.mayDelay(step.event()) && (step.isShared() || (commitsEarlier && weight > 0))) {
        stores.add(step);
        weight += step.isShared() ? 1 : 0;
      }
    }

    void delayBlindly(Step step) {
      if (Ordering.mayDelay(step.event())) {
        stores.add(step);
        weight++;
      }
    }

    void overtake(Event pivot) {
      if (weight == 0) {
        return;
      }
      if (!runIsOpen) {
        runs.add(new ArrayList<>());
        runIsOpen = true;
      }
      runs.get(runs.size() - 1).add(new Position(pivot, stores.size(), weight));
    }

    void endRun() {
      runIsOpen = false;
    }
  }

  private StoreHints(int thread) {
    this.thread = thread;
  }

  static List<Candidate> of(int thread, List<Step> steps) {
    StoreHints hints = new StoreHints(thread);
    hints.findStoreStore(steps);
    hints.findStoreLoad(steps);
    hints.findBlind(steps);
    return hints.found;
  }

  private void findStoreStore(List<Step> steps) {
    Group group = new Group();
    for (Step step : steps) {
      Event event = step.event();
      if (Ordering.flushes(step) || Ordering.drawsLine(event)) {
        slideOverStores(group);
        group = new Group();
      } else if (event.order() == Event.Order.RELEASE) {
        // A release overtakes nothing, but later stores may overtake it and all before it.
        group.endRun();
        group.delay(step, true);
      } else if (event.writes() && step.isShared()) {
        group.overtake(event);
        group.delay(step, false);
      }
    }
    slideOverStores(group);
  }

  private void slideOverStores(Group group) {
    for (List<Position> run : group.runs) {
      Event last = run.get(run.size() - 1).pivot();
      for (Position position : run) {
        add(ReorderKind.STORE_STORE, Candidate.Shape.SLIDING, group, position, last);
        add(
            ReorderKind.STORE_STORE,
            Candidate.Shape.MOVED_SWITCH,
            group,
            position,
            position.pivot());
        List<Step> nearest = group.stores.subList(position.pending() - 1, position.pending());
        if (nearest.get(0).isShared()) {
          found.add(
              new Candidate(
                  ReorderKind.STORE_STORE,
                  Candidate.Shape.SINGLE,
                  Plan.Point.after(thread, last),
                  position.pivot(),
                  nearest,
                  1));
        }
      }
    }
  }

  private void findBlind(List<Step> steps) {
    Group group = new Group();
    for (Step step : steps) {
      Event event = step.event();
      if (Ordering.flushes(step) || Ordering.drawsLine(event)) {
        switchAtEachPivot(group);
        group = new Group();
      } else if (event.writes()) {
        Event partner = step.partner();
        if (partner != null && partner.reads() && event.order() != Event.Order.RELEASE) {
          group.overtake(event);
        }
        group.delayBlindly(step);
      }
    }
    switchAtEachPivot(group);
  }

  private void switchAtEachPivot(Group group) {
    for (List<Position> run : group.runs) {
      run.forEach(
          position ->
              add(
                  ReorderKind.STORE_STORE,
                  Candidate.Shape.BLIND,
                  group,
                  position,
                  position.pivot()));
    }
  }

  private void findStoreLoad(List<Step> steps) {
    Group group = new Group();
    boolean pastLine = false;
    for (Step step : steps) {
      Event event = step.event();
      // A write that cannot wait takes those before a write barrier with it.
      if (Ordering.flushes(step) || (pastLine && event.writes() && !Ordering.mayDelay(event))) {
        slideOverLoads(group);
        group = new Group();
        pastLine = false;
      } else if (Ordering.drawsLine(event)) {
        pastLine = group.weight > 0;
      } else if (event.writes()) {
        if (step.isShared()) {
          group.endRun();
        }
        group.delay(step, pastLine || event.order() == Event.Order.RELEASE);
      } else if (step.isSharedRead()) {
        group.overtake(event);
      }
    }
    slideOverLoads(group);
  }

  private void slideOverLoads(Group group) {
    for (List<Position> run : group.runs) {
      for (int i = 0; i < run.size(); i++) {
        Position position = run.get(i);
        Candidate.Shape shape =
            i == run.size() - 1 ? Candidate.Shape.SLIDING : Candidate.Shape.MOVED_SWITCH;
        add(ReorderKind.STORE_LOAD, shape, group, position, position.pivot());
      }
    }
  }

  private void add(
      ReorderKind kind, Candidate.Shape shape, Group group, Position position, Event switchAfter) {
    int from = Math.max(0, position.pending() - Candidate.MAX_REQUESTED);
    found.add(
        new Candidate(
            kind,
            shape,
            Plan.Point.after(thread, switchAfter),
            position.pivot(),
            group.stores.subList(from, position.pending()),
            Math.min(position.weight(), Candidate.MAX_REQUESTED)));
  }
}
