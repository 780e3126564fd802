package dev.ozz.core.triage;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.BarrierOverride;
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

  /** Where no profile shows the path that the test took, the hint's own guess has to do. */
  Located locate(List<PairProfile> profiles, Hint hint) {
    boolean loads = hint.kind() == ReorderKind.LOAD_LOAD;
    for (PairProfile profile : profiles) {
      Optional<Located> located = loads ? beforeOldLoads(profile) : afterDelayedStores(profile);
      if (located.isPresent()) {
        return located.get();
      }
    }
    long next = loads ? scenario.plan().requests().get(0).site() : hint.pivot().site();
    return new Located(scenario, List.of(new Gap(hint.kind(), hint.pivot(), next)));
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
        .first(pivots, moved.andThen(Scenario::job))
        .map(
            pivot -> {
              Scenario closest = moved.apply(pivot);
              Event before =
                  droppedRelease(closest, pivots.subList(0, pivots.indexOf(pivot))).orElse(pivot);
              ReorderKind kind = before.writes() ? ReorderKind.STORE_STORE : ReorderKind.STORE_LOAD;
              return new Located(closest, List.of(new Gap(kind, before, before.site())));
            });
  }

  /** A release that was dropped inside the gap is the barrier to name, if it stops the crash. */
  private Optional<Event> droppedRelease(Scenario crashing, List<Event> crossed) {
    return crossed.stream()
        .filter(check.runner()::isDroppedRelease)
        .filter(
            store ->
                !check
                    .inserting(new BarrierOverride(store.site(), BarrierOverride.Change.INSERT_WMB))
                    .crashes(crashing.job()))
        .findFirst();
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
        .first(pivots, moved.andThen(Scenario::job))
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
