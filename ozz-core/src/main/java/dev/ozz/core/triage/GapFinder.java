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
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the two accesses that a reordering must swap, by moving the switch as close to the
 * reordered ones as the crash allows.
 */
final class GapFinder {
  /** A pointer is taken to lead to the bytes that lie this far above it, at the most. */
  private static final int OBJECT_BYTES = 4096;

  private final FailureCheck check;
  private final Scenario scenario;
  private final int thread;
  private final Plan.Point point;
  private final List<Plan.Request> requests;
  private final boolean readsOld;
  private final List<PairProfile> runs = new ArrayList<>();

  /** The scenario with its switch moved, and the places for the barrier, likeliest first. */
  record Located(Scenario scenario, List<Gap> gaps) {}

  GapFinder(FailureCheck check, Scenario scenario) {
    this.check = check;
    this.scenario = scenario;
    this.thread = scenario.plan().reorderingThread();
    this.point = scenario.plan().pointsOf(thread).get(0);
    this.requests = scenario.plan().requestsOf(thread);
    this.readsOld = requests.get(0).action() == Plan.Action.READ_OLD_VALUE;
  }

  Located locate(List<PairProfile> inTurn) {
    // The test may take a path that neither call takes when they run in turn.
    PairProfile failing = check.profileOf(scenario);
    runs.addAll(inTurn);
    runs.add(failing);
    for (PairProfile profile : runs) {
      Optional<Located> located =
          readsOld ? beforeOldLoads(profile) : afterPendingAccesses(profile);
      if (located.isPresent()) {
        return located.get();
      }
    }
    return new Located(scenario, List.of(atTheSwitch(failing)));
  }

  /** If the switch cannot be moved, the reordering crosses the access at which it stands. */
  private Gap atTheSwitch(PairProfile failing) {
    Plan.Request request = requests.get(0);
    Event atSwitch = eventOr(failing, point.site(), point.occurrence(), !readsOld);
    Event reordered =
        eventOr(
            failing,
            request.site(),
            request.occurrence(),
            request.action() == Plan.Action.DELAY_STORE);
    return readsOld ? gap(failing, atSwitch, reordered) : gap(failing, reordered, atSwitch);
  }

  /** A profile that was cut may lack the event. */
  private Event eventOr(PairProfile profile, long site, int occurrence, boolean stores) {
    List<Event> events = profile.of(thread).events();
    int index = indexOf(events, site, occurrence);
    long word = Event.word(site, stores ? Event.Kind.STORE : Event.Kind.LOAD, Event.Order.PLAIN);
    return index >= 0 ? events.get(index) : new Event(word, occurrence, 0, 0);
  }

  private Optional<Located> afterPendingAccesses(PairProfile profile) {
    List<Event> events = profile.of(thread).events();
    int last = indexOf(events, requests.get(requests.size() - 1));
    int end = indexOf(events, point.site(), point.occurrence());
    if (last < 0 || end <= last) {
      return Optional.empty();
    }
    Optional<Scenario> sooner = switchingAmongRequests(profile, last);
    if (sooner.isPresent()) {
      return Optional.of(new GapFinder(check, sooner.get()).locate(runs));
    }
    Event pending = pendingIn(profile).orElse(events.get(last));
    List<Event> pivots = shared(profile, events.subList(last + 1, end + 1));
    Function<Event, Scenario> moved = pivot -> switching(Plan.Point.after(thread, pivot));
    return check
        .first(pivots, moved)
        .map(
            pivot -> {
              Scenario closest = moved.apply(pivot);
              boolean alone = pivots.indexOf(pivot) == 0 || !pivot.writes() || !pending.writes();
              Event later = alone ? pivot : publisher(closest, profile).orElse(pivot);
              return new Located(closest, List.of(gap(profile, pending, later)));
            });
  }

  /** The last requests may be needed only because the switch comes later than it has to. */
  private Optional<Scenario> switchingAmongRequests(PairProfile profile, int last) {
    List<Event> events = profile.of(thread).events();
    int first = indexOf(events, requests.get(0));
    if (first < 0 || first >= last) {
      return Optional.empty();
    }
    Function<Event, Scenario> cut =
        pivot -> {
          int at = events.indexOf(pivot);
          return switching(Plan.Point.after(thread, pivot))
              .requesting(
                  scenario.plan().requests().stream()
                      .filter(one -> one.thread() != thread || indexOf(events, one) < at)
                      .toList());
        };
    return check.first(shared(profile, events.subList(first + 1, last)), cut).map(cut);
  }

  /**
   * The access that comes too late. Unlocks and releases after it are delayed only so that they do
   * not commit it, so it is the last one before the first of those.
   */
  private Optional<Event> pendingIn(PairProfile profile) {
    List<Event> events = profile.of(thread).events();
    List<Event> requested =
        requests.stream()
            .mapToInt(one -> indexOf(events, one))
            .filter(at -> at >= 0)
            .mapToObj(events::get)
            .toList();
    return requested.stream()
        .skip(1)
        .takeWhile(one -> one.order() != Event.Order.RELEASE)
        .reduce((one, next) -> next)
        .or(() -> requested.stream().findFirst());
  }

  /**
   * The other call may need several stores of the gap, such as a pointer to a new object and then a
   * flag. A barrier before any of them stops this test. It belongs before the store of the pointer
   * to the stale bytes, since every other way to them leads through that too.
   *
   * @return that store, as {@code wanted} has it
   */
  private Optional<Event> publisher(Scenario closest, PairProfile wanted) {
    PairProfile run = check.profileOf(closest);
    List<Event> own = run.of(thread).events();
    Plan.Point last = closest.plan().pointsOf(thread).get(0);
    int delayed = indexOf(own, requests.get(requests.size() - 1));
    int end = indexOf(own, last.site(), last.occurrence());
    if (delayed < 0 || end <= delayed) {
      return Optional.empty();
    }
    Event stale = pendingIn(run).orElseThrow();
    List<Event> pointerLoads =
        run.of(1 - thread).events().stream().filter(Event::loadsPointer).toList();
    return own.subList(delayed + 1, end).stream()
        .filter(store -> store.writes() && pointerLoads.stream().anyMatch(store::overlaps))
        .filter(store -> leadsTo(stale, store, closest))
        .findFirst()
        .map(store -> eventOr(wanted, store.site(), store.occurrence(), true));
  }

  /** A profile holds no values, but a test that delays the store too says what the load missed. */
  private boolean leadsTo(Event stale, Event store, Scenario failing) {
    Plan plan = failing.plan();
    Scenario both =
        failing.with(
            plan.plus(
                plan.firstThread(), List.of(), List.of(Plan.Request.delayStoreAt(thread, store))));
    return check.reportOf(both).observed().stream()
        .filter(one -> one.site() == store.site() && one.occurrence() == store.occurrence())
        .anyMatch(one -> Long.compareUnsigned(stale.address() - one.missed(), OBJECT_BYTES) < 0);
  }

  private Optional<Located> beforeOldLoads(PairProfile profile) {
    List<Event> events = profile.of(thread).events();
    int start = indexOf(events, point.site(), point.occurrence());
    int old = indexOf(events, requests.get(0));
    if (start < 0 || old <= start) {
      return Optional.empty();
    }
    List<Event> pivots = new ArrayList<>(shared(profile, events.subList(start, old)));
    Collections.reverse(pivots);
    Function<Event, Scenario> moved = pivot -> switching(Plan.Point.before(thread, pivot));
    return check
        .first(pivots, moved)
        .map(
            pivot -> {
              // A load may need its new value only for the call to get this far, so the last is
              // tried too, unless it is a helper's that only happens to lie on the way.
              Stream<Event> lastRead =
                  pivots.stream()
                      .filter(one -> one.reads() && pivot.reads())
                      .filter(one -> !Gap.inHelper(one, check.runner().sites()))
                      .limit(1);
              return new Located(
                  moved.apply(pivot),
                  Stream.concat(Stream.of(pivot), lastRead)
                      .distinct()
                      .map(one -> gap(profile, one, events.get(old)))
                      .toList());
            });
  }

  /** An RMW counts as a store, unless the other thread only writes its word. */
  private Gap gap(PairProfile profile, Event earlier, Event later) {
    List<Event> other = profile.of(1 - thread).events();
    boolean earlierLoads =
        earlier.returnsValue()
            && (!earlier.writes()
                || (readsOld
                    && meets(other, earlier, Event::writes)
                    && !meets(other, earlier, Event::returnsValue)));
    boolean laterLoads =
        later.returnsValue() && (!later.writes() || !meets(other, later, Event::returnsValue));
    List<Event> own = profile.of(thread).events();
    int from = own.indexOf(earlier);
    List<Event> between =
        from < 0 ? List.of() : own.subList(from + 1, Math.max(from + 1, own.indexOf(later)));
    List<Event> after = new ArrayList<>();
    for (PairProfile run : runs) {
      List<Event> events = run.of(thread).events();
      int at = indexOf(events, later.site(), later.occurrence());
      after.addAll(at < 0 ? List.of() : events.subList(at + 1, events.size()));
    }
    return new Gap(
        ReorderKind.of(!earlierLoads, !laterLoads), thread, earlier, later, between, after);
  }

  private static boolean meets(List<Event> other, Event access, Predicate<Event> how) {
    return other.stream().anyMatch(one -> how.test(one) && one.overlaps(access));
  }

  private List<Event> shared(PairProfile profile, List<Event> events) {
    return events.stream().filter(new HashSet<>(profile.conflicts(thread))::contains).toList();
  }

  private Scenario switching(Plan.Point at) {
    Plan plan = scenario.plan();
    List<Plan.Point> points =
        plan.points().stream().map(one -> one.equals(point) ? at : one).toList();
    return scenario.with(new Plan(plan.firstThread(), points, plan.requests()));
  }

  private static int indexOf(List<Event> events, Plan.Request request) {
    return indexOf(events, request.site(), request.occurrence());
  }

  private static int indexOf(List<Event> events, long site, int occurrence) {
    return IntStream.range(0, events.size())
        .filter(i -> events.get(i).isAt(site, occurrence))
        .findFirst()
        .orElse(-1);
  }
}
