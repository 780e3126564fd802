package dev.ozz.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Event;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.testbed.FakeKernel;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Which pairs of calls a campaign tests next. */
class PairOrderTest {
  private final LeastTested<String> known = new LeastTested<>();

  private static Trace trace(Event.Kind kind, long firstSite, int accesses) {
    return new Trace(
        LongStream.range(0, accesses)
            .mapToObj(
                i ->
                    new Event(Event.word(firstSite + i, kind, Event.Order.PLAIN), 1, 64 + 8 * i, 8))
            .toList());
  }

  private static void offer(PairQueue queue, long firstSite, int accesses, double cost) {
    queue.offer(
        FakeKernel.PROGRAM.parsed().orElseThrow(),
        cost,
        () -> FakeKernel.pair(FakeKernel.PROGRAM),
        trace(Event.Kind.STORE, firstSite, accesses),
        trace(Event.Kind.LOAD, 1, accesses),
        false);
  }

  @Test
  void aFullQueueDropsItsWorstAndNotTheNewcomer() {
    BoundedQueue<Integer> queue = new BoundedQueue<>(Comparator.<Integer>naturalOrder(), 2);
    queue.add(5);
    queue.add(7);

    assertThat(queue.add(1)).contains(7);
    assertThat(queue.add(9)).contains(9);
    assertThat(Stream.generate(queue::poll).limit(3))
        .containsExactly(Optional.of(1), Optional.of(5), Optional.empty());
  }

  @Test
  void anEntryThatHasLostRankWaitsAgainAndOneOfNoUseIsDropped() {
    BoundedQueue<Integer> queue = new BoundedQueue<>(Comparator.<Integer>naturalOrder(), 9);
    List.of(1, 2, 3).forEach(queue::add);
    Map<Integer, Integer> now = Map.of(1, 4, 3, 3, 4, 4);

    assertThat(
            Stream.generate(() -> queue.pollUpdated(one -> Optional.ofNullable(now.get(one))))
                .limit(3))
        .containsExactly(Optional.of(3), Optional.of(4), Optional.empty());
  }

  @Test
  void theBestPairGetsIntoAFullPairQueue() {
    PairQueue queue = new PairQueue(SiteTable.of(List.of()));
    LongStream.range(10, 20_100).forEach(site -> offer(queue, 100 * site, 2, 4));
    offer(queue, 50, 3, 1);

    assertThat(queue.next(true).or(() -> queue.next(false)).orElseThrow().news()).hasSize(3);
  }

  @Test
  void aPairThatPublishesOnePointerGoesBeforeOneThatOnlySharesMuch() {
    PairQueue queue = new PairQueue(SiteTable.of(List.of()));
    offer(queue, 1000, 40, 1);
    Event flag = new Event(Event.word(91, Event.Kind.LOAD, Event.Order.ACQUIRE), 1, 72, 8);
    Event pointer =
        new Event(Event.word(92, Event.Kind.LOAD, Event.Order.PLAIN, Event.Flag.HEAD), 1, 64, 8);
    queue.offer(
        FakeKernel.PROGRAM.parsed().orElseThrow(),
        1,
        () -> FakeKernel.pair(FakeKernel.PROGRAM),
        trace(Event.Kind.STORE, 50, 2),
        new Trace(List.of(flag, pointer)),
        false);

    assertThat(queue.next(true).orElseThrow().news()).hasSize(2);
    assertThat(queue.next(true).orElseThrow().news()).hasSize(40);
  }

  @Test
  void aPairThatTalksInAKnownWayIsAlwaysTestedAgain() {
    PairQueue queue = new PairQueue(SiteTable.of(List.of()));
    queue.tested(
        FakeKernel.pair(FakeKernel.PROGRAM),
        List.of(new PairProfile(0, trace(Event.Kind.STORE, 50, 2), trace(Event.Kind.LOAD, 1, 2))),
        List.of(),
        true);

    for (int round = 0; round < 100; round++) {
      offer(queue, 50, 2, 1);
      assertThat(queue.next(true).or(() -> queue.next(false))).isEmpty();
      assertThat(queue.nextKnown()).isPresent();
    }
  }

  @Test
  void aNewStateGoesBeforeATestedOneEvenIfItCostsMore() {
    known.offer(1, 10, 1, () -> "tested");
    known.next();
    known.offer(1, 10, 1, () -> "again");
    known.offer(1, 11, 9, () -> "new state");
    known.offer(1, 10, 1, () -> "again");

    assertThat(known.next()).contains("new state");
  }

  @Test
  void theGroupThatHasHadFewestTurnsGoesFirst() {
    known.offer(1, 10, 1, () -> "tested");
    known.next();
    known.offer(1, 11, 1, () -> "old group");
    known.offer(2, 10, 9, () -> "new group");

    assertThat(Stream.generate(known::next).limit(3))
        .containsExactly(Optional.of("new group"), Optional.of("old group"), Optional.empty());
  }
}
