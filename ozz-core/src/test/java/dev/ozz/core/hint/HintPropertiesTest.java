package dev.ozz.core.hint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class HintPropertiesTest {
  private static final Event.Order[] BARRIERS = {
    Event.Order.WMB, Event.Order.RMB, Event.Order.FULL
  };

  /** Accesses of any size near the end of a cache line, each at a site of its own. */
  private static Call randomCall(Random random, long firstSite) {
    Call call = new Call();
    for (int i = random.nextInt(14); i > 0; i--) {
      long at = 0x1030 + random.nextInt(32);
      int size = 1 + random.nextInt(random.nextInt(8) == 0 ? 150 : 8);
      Event.Flag[] flags =
          random.nextInt(6) == 0 ? new Event.Flag[] {Event.Flag.PINNED} : new Event.Flag[0];
      switch (random.nextInt(8)) {
        case 0 -> call.barrier(BARRIERS[random.nextInt(BARRIERS.length)]);
        case 1 -> call.add(firstSite + i, Event.Kind.RMW, Event.Order.NO_RESULT, at, size);
        case 2, 3, 4 -> call.add(firstSite + i, Event.Kind.LOAD, Event.Order.ONCE, at, size, flags);
        default -> call.add(firstSite + i, Event.Kind.STORE, Event.Order.ONCE, at, size, flags);
      }
    }
    return call;
  }

  private static PairProfile randomPair(long seed) {
    Random random = new Random(seed);
    return randomCall(random, 100).against(randomCall(random, 200)).get(0);
  }

  private static boolean conflict(Event one, Event other) {
    return (one.writes() || other.writes())
        && one.address() < other.address() + other.size()
        && other.address() < one.address() + one.size();
  }

  @Property(tries = 500, seed = "1")
  void sharingIsByteOverlapWithAWrite(@ForAll long seed) {
    PairProfile pair = randomPair(seed);
    List<Event> expected =
        pair.thread0().events().stream()
            .filter(one -> pair.thread1().events().stream().anyMatch(other -> conflict(one, other)))
            .toList();

    assertThat(pair.conflicts(0)).isEqualTo(expected);
  }

  @Property(tries = 500, seed = "3")
  void aSketchHoldsEveryReadOfWhatWasAddedToIt(@ForAll long seed) {
    PairProfile pair = randomPair(seed);
    List<Event> writes = pair.thread0().events().stream().filter(Event::writes).toList();
    WordFilter sketch = new WordFilter();
    writes.forEach(sketch::add);

    assertThat(pair.thread1().events())
        .filteredOn(one -> writes.stream().anyMatch(write -> conflict(one, write)))
        .allMatch(one -> sketch.mayHold(WordFilter.keyOf(one)));
  }

  @Property(tries = 500, seed = "2")
  void noHintMovesAnAccessAcrossABarrierThatForbidsIt(@ForAll long seed) {
    PairProfile pair = randomPair(seed);
    List<Hint> hints = Hints.rank(List.of(pair));

    assertThat(hints).extracting(Hint::plan).doesNotHaveDuplicates();
    for (Hint hint : hints) {
      List<Event> events = pair.of(hint.thread()).events();
      boolean loads = hint.action() == Plan.Action.READ_OLD_VALUE;
      Set<Event.Order> forbidding =
          switch (hint.kind()) {
            case STORE_STORE -> Set.of(Event.Order.FULL, Event.Order.WMB);
            case LOAD_LOAD -> Set.of(Event.Order.FULL, Event.Order.RMB);
            case STORE_LOAD, LOAD_STORE -> Set.of(Event.Order.FULL);
          };
      int pivot = events.indexOf(hint.pivot());
      for (Hint.Reordered one : hint.reordered()) {
        int access = events.indexOf(one.access());
        assertThat(one.access().writes()).isNotEqualTo(loads);
        assertThat(one.access().has(Event.Flag.PINNED)).isFalse();
        assertThat(access > pivot).isEqualTo(loads);
        assertThat(events.subList(Math.min(access, pivot), Math.max(access, pivot)))
            .noneMatch(event -> forbidding.contains(event.order()));
      }
    }
  }

  @Property(tries = 500, seed = "3")
  void everyTwoSharedStoresWithNoBarrierBetweenAreReorderedBySomeHint(@ForAll long seed) {
    PairProfile pair = randomPair(seed);
    List<Hint> hints = Hints.rank(List.of(pair));
    List<Event> shared = pair.conflicts(0);
    List<Event> pending = new ArrayList<>();
    for (Event event : pair.thread0().events()) {
      if (event.order() == Event.Order.FULL || event.order() == Event.Order.WMB) {
        pending.clear();
      } else if (event.kind() == Event.Kind.STORE && shared.contains(event)) {
        if (!pending.isEmpty()) {
          List<Plan.Request> delayed =
              pending.stream().map(one -> Plan.Request.delayStoreAt(0, one)).toList();
          assertThat(hints)
              .extracting(Hint::plan)
              .contains(new Plan(0, List.of(Plan.Point.after(0, event)), delayed));
        }
        if (!event.has(Event.Flag.PINNED)) {
          pending.add(event);
        }
      }
    }
  }
}
