package dev.ozz.core.triage;

import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the access that a reordering must cross, by moving the switch as close to the reordered
 * accesses as the crash allows.
 */
final class GapFinder {
  /** A pointer is taken to lead to the bytes that lie this far above it, at the most. */
  private static final int OBJECT_BYTES = 4096;

  private final FailureCheck check;
  private final Scenario scenario;
  private final int thread;
  private final Plan.Point point;

  /** The scenario with its switch moved, and the places for the barrier, likeliest first. */
  record Located(Scenario scenario, List<Gap> gaps) {}

  GapFinder(FailureCheck check, Scenario scenario) {
    this.check = check;
    this.scenario = scenario;
    this.point = scenario.plan().points().get(0);
    this.thread = point.thread();
  }

  Located locate(List<PairProfile> inTurn) {
    boolean loads = scenario.plan().requests().get(0).action() == Plan.Action.READ_OLD_VALUE;
    // The test may take a path that neither call takes when they run in turn.
    PairProfile failing = scenario.pair().profileOf(scenario.plan(), check.runner());
    for (PairProfile profile : Stream.concat(inTurn.stream(), Stream.of(failing)).toList()) {
      Optional<Located> located = loads ? beforeOldLoads(profile) : afterDelayedStores(profile);
      if (located.isPresent()) {
        return located.get();
      }
    }
    return new Located(scenario, List.of(atTheSwitch(failing, loads)));
  }

  /** If the switch cannot be moved, the reordering crosses the access at which it stands. */
  private Gap atTheSwitch(PairProfile failing, boolean loads) {
    List<Event> events = failing.of(thread).events();
    int index = indexOf(events, point.site(), point.occurrence());
    long word =
        Event.word(point.site(), loads ? Event.Kind.LOAD : Event.Kind.STORE, Event.Order.PLAIN);
    Event pivot = index >= 0 ? events.get(index) : new Event(word, point.occurrence(), 0, 0);
    return loads
        ? new Gap(ReorderKind.LOAD_LOAD, pivot, scenario.plan().requests().get(0).site())
        : gapBefore(pivot);
  }

  private Optional<Located> afterDelayedStores(PairProfile profile) {
    List<Plan.Request> requests = scenario.plan().requests();
    List<Event> events = profile.of(thread).events();
    int delayed = indexOf(events, requests.get(requests.size() - 1));
    int end = indexOf(events, point.site(), point.occurrence());
    if (delayed < 0 || end <= delayed) {
      return Optional.empty();
    }
    List<Event> pivots = shared(profile, events.subList(delayed + 1, end + 1));
    Function<Event, Scenario> moved = pivot -> switching(Plan.Point.after(thread, pivot));
    return check
        .first(pivots, moved)
        .map(
            pivot -> {
              Scenario closest = moved.apply(pivot);
              boolean alone = pivots.indexOf(pivot) == 0 || !pivot.writes();
              return new Located(
                  closest, List.of(gapBefore(alone ? pivot : publisher(closest).orElse(pivot))));
            });
  }

  /**
   * The other call may need several stores of the gap, such as a pointer to a new object and then a
   * flag. A barrier before any of them stops this test. It belongs before the store of the pointer
   * to the stale bytes, since every other way to them leads through that too.
   */
  private Optional<Event> publisher(Scenario closest) {
    PairProfile run = closest.pair().profileOf(closest.plan(), check.runner());
    List<Plan.Request> requests = closest.plan().requests();
    List<Event> own = run.of(thread).events();
    Plan.Point last = closest.plan().points().get(0);
    int delayed = indexOf(own, requests.get(requests.size() - 1));
    int end = indexOf(own, last.site(), last.occurrence());
    if (delayed < 0 || end <= delayed) {
      return Optional.empty();
    }
    List<Event> pointerLoads =
        run.of(1 - thread).events().stream().filter(Event::loadsPointer).toList();
    return own.subList(delayed + 1, end).stream()
        .filter(store -> store.writes() && pointerLoads.stream().anyMatch(store::overlaps))
        .filter(store -> leadsTo(own.get(delayed), store, closest))
        .findFirst();
  }

  /** A profile holds no values, but a test that delays the store too says what the load missed. */
  private boolean leadsTo(Event stale, Event store, Scenario failing) {
    Plan.Request request = Plan.Request.delayStoreAt(thread, store);
    Scenario both =
        failing.requesting(
            Stream.concat(failing.plan().requests().stream(), Stream.of(request)).toList());
    return check.reportOf(both).observed().stream()
        .filter(one -> one.site() == store.site() && one.occurrence() == store.occurrence())
        .anyMatch(one -> Long.compareUnsigned(stale.address() - one.missed(), OBJECT_BYTES) < 0);
  }

  private static Gap gapBefore(Event access) {
    return new Gap(
        access.writes() ? ReorderKind.STORE_STORE : ReorderKind.STORE_LOAD, access, access.site());
  }

  private Optional<Located> beforeOldLoads(PairProfile profile) {
    List<Event> events = profile.of(thread).events();
    int start = indexOf(events, point.site(), point.occurrence());
    int old = indexOf(events, scenario.plan().requests().get(0));
    if (start < 0 || old <= start) {
      return Optional.empty();
    }
    List<Event> pivots = new ArrayList<>(shared(profile, events.subList(start, old)));
    pivots.removeIf(event -> !event.reads());
    Collections.reverse(pivots);
    Function<Event, Scenario> moved = pivot -> switching(Plan.Point.before(thread, pivot));
    // A load may need its new value only for the call to get this far, so the last is tried too.
    return check
        .first(pivots, moved)
        .map(
            pivot ->
                new Located(
                    moved.apply(pivot),
                    Stream.of(pivot, pivots.get(0))
                        .distinct()
                        .map(load -> gapAfter(load, events))
                        .toList()));
  }

  private static Gap gapAfter(Event load, List<Event> events) {
    Event next =
        events.stream()
            .skip(events.indexOf(load) + 1L)
            .filter(Event::reads)
            .findFirst()
            .orElseThrow();
    return new Gap(ReorderKind.LOAD_LOAD, load, next.site());
  }

  private List<Event> shared(PairProfile profile, List<Event> events) {
    return events.stream().filter(new HashSet<>(profile.conflicts(thread))::contains).toList();
  }

  private Scenario switching(Plan.Point at) {
    return scenario.with(new Plan(thread, List.of(at), scenario.plan().requests()));
  }

  private static int indexOf(List<Event> events, Plan.Request request) {
    return indexOf(events, request.site(), request.occurrence());
  }

  private static int indexOf(List<Event> events, long site, int occurrence) {
    return IntStream.range(0, events.size())
        .filter(i -> events.get(i).site() == site && events.get(i).occurrence() == occurrence)
        .findFirst()
        .orElse(-1);
  }
}
