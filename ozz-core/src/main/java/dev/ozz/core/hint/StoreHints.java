package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The store test: delay the stores before a hypothetical barrier, and switch after it. */
final class StoreHints {
  /** Stores that are this close, in steps and in bytes, are taken to be of one structure. */
  private static final int NEAR_STEPS = 8;

  private static final int NEAR_BYTES = 16;

  private final int thread;
  private final List<Candidate> found = new ArrayList<>();

  /** Null in the first pass, which delays no RMW and no unlock. */
  private final @Nullable Predicate<Event> isMissable;

  /**
   * A place for the barrier: before {@code pivot}, after {@code pending} delayable stores.
   *
   * @param updates whether an RMW or an unlock is among those
   */
  private record Position(Event pivot, int pending, int weight, boolean updates) {}

  /** The stores that can be pending together, and the runs of accesses that can overtake them. */
  private final class Group {
    private final List<Step> stores = new ArrayList<>();
    private final List<List<Position>> runs = new ArrayList<>();
    private boolean runIsOpen;
    private int weight;
    private boolean updates;
    private boolean unlocks;

    /** A store that nobody reads is delayed only so that it does not commit the earlier ones. */
    void delay(Step step, boolean commitsEarlier) {
      Event event = step.event();
      boolean update = Ordering.isUpdate(event);
      boolean seen = step.isShared() && (!update || (isMissable != null && isMissable.test(event)));
      if (mayDelay(event) && (seen || (commitsEarlier && weight > 0))) {
        stores.add(seen ? step : step.unshared());
        weight += seen ? 1 : 0;
        updates |= update;
        unlocks |= event.unlocks();
      }
    }

    /** It adds no weight, since no profile shows that the other call reads it. */
    void delayUnshared(Step step) {
      if (mayDelay(step.event())) {
        stores.add(step);
      }
    }

    void delayBlindly(Step step) {
      if (mayDelay(step.event())) {
        stores.add(step);
        weight++;
      }
    }

    boolean isFlushedBy(Step step) {
      Event event = step.event();
      return step.fence()
          || (event.writes() && Ordering.releases(event) && !mayDelay(event))
          || (unlocks && event.locks());
    }

    void overtake(Event pivot) {
      if (weight == 0) {
        return;
      }
      if (!runIsOpen) {
        runs.add(new ArrayList<>());
        runIsOpen = true;
      }
      runs.get(runs.size() - 1).add(new Position(pivot, stores.size(), weight, updates));
    }

    void endRun() {
      runIsOpen = false;
    }
  }

  private StoreHints(int thread, @Nullable Predicate<Event> isMissable) {
    this.thread = thread;
    this.isMissable = isMissable;
  }

  /**
   * The other call may commit a pending RMW or unlock, and with it the stores before. So hints with
   * those come on top of the hints without.
   *
   * @param isMissable whether the other call reads an RMW's word before it writes there
   */
  static List<Candidate> of(int thread, List<Step> steps, Predicate<Event> isMissable) {
    StoreHints plain = new StoreHints(thread, null);
    plain.findStoreStore(steps);
    plain.findStoreLoad(steps);
    plain.findBlind(steps);
    StoreHints withUpdates = new StoreHints(thread, isMissable);
    withUpdates.findStoreStore(steps);
    withUpdates.findStoreLoad(steps);
    plain.found.addAll(withUpdates.found);
    return plain.found;
  }

  private boolean mayDelay(Event event) {
    return Ordering.mayDelay(event) && (isMissable != null || !Ordering.isUpdate(event));
  }

  private void findStoreStore(List<Step> steps) {
    Group group = new Group();
    for (Step step : steps) {
      Event event = step.event();
      if (group.isFlushedBy(step) || Ordering.drawsLine(event)) {
        slideOverStores(group);
        group = new Group();
      } else if (Ordering.releases(event)) {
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
        int nearest = position.pending() - 1;
        while (isMissable != null && !group.stores.get(nearest).isShared()) {
          nearest--;
        }
        List<Step> single = group.stores.subList(nearest, position.pending());
        if (single.get(0).isShared() && single.size() <= Candidate.MAX_REQUESTED) {
          add(ReorderKind.STORE_STORE, Candidate.Shape.SINGLE, position, last, single, 1);
        }
      }
    }
    for (int i = 1; i < group.runs.size(); i++) {
      List<Position> next = group.runs.get(i);
      for (Position position : group.runs.get(i - 1)) {
        slidePastReleases(group, position, next.get(next.size() - 1));
      }
    }
  }

  /**
   * The other call may need a store from each side of a release. The release is delayed too, or it
   * would commit the stores before the position.
   */
  private void slidePastReleases(Group group, Position position, Position last) {
    List<Step> stores = new ArrayList<>(group.stores.subList(0, position.pending()));
    group.stores.subList(position.pending(), last.pending()).stream()
        .filter(step -> Ordering.releases(step.event()))
        .forEach(stores::add);
    if (stores.size() <= Candidate.MAX_REQUESTED) {
      add(
          ReorderKind.STORE_STORE,
          Candidate.Shape.MOVED_SWITCH,
          new Position(position.pivot(), stores.size(), position.weight(), last.updates()),
          last.pivot(),
          stores,
          position.weight());
    }
  }

  private void findBlind(List<Step> steps) {
    Group group = new Group();
    for (Step step : steps) {
      Event event = step.event();
      if (group.isFlushedBy(step) || Ordering.drawsLine(event)) {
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
      if (group.isFlushedBy(step) || (pastLine && event.writes() && !mayDelay(event))) {
        slideOverLoads(group);
        group = new Group();
        pastLine = false;
      } else if (Ordering.drawsLine(event)) {
        pastLine = group.weight > 0;
      } else if (isBesideSharedStore(steps, step)) {
        group.delayUnshared(step);
      } else if (event.writes()) {
        if (step.isShared()) {
          group.endRun();
        }
        group.delay(step, pastLine || Ordering.releases(event));
      } else if (step.isSharedRead()) {
        group.overtake(event);
      }
    }
    slideOverLoads(group);
  }

  /**
   * A call that misses one store may go on to check its neighbour, as {@code list_empty_careful()}
   * does. It reads that one in no profile.
   */
  private static boolean isBesideSharedStore(List<Step> steps, Step step) {
    Event store = step.event();
    int at = step.position();
    return store.kind() == Event.Kind.STORE
        && !step.isShared()
        && !Ordering.releases(store)
        && steps
            .subList(Math.max(0, at - NEAR_STEPS), Math.min(steps.size(), at + NEAR_STEPS))
            .stream()
            .anyMatch(
                near ->
                    near.isShared()
                        && near.event().writes()
                        && Math.abs(near.event().address() - store.address()) < NEAR_BYTES);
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
    add(
        kind,
        shape,
        position,
        switchAfter,
        group.stores.subList(from, position.pending()),
        Math.min(position.weight(), Candidate.MAX_REQUESTED));
  }

  private void add(
      ReorderKind kind,
      Candidate.Shape shape,
      Position position,
      Event switchAfter,
      List<Step> stores,
      int weight) {
    if (isMissable == null || position.updates()) {
      found.add(
          new Candidate(
              kind,
              Plan.Action.DELAY_STORE,
              isMissable == null ? shape : Candidate.Shape.WITH_UPDATES,
              Plan.Point.after(thread, switchAfter),
              position.pivot(),
              stores,
              weight));
    }
  }
}
