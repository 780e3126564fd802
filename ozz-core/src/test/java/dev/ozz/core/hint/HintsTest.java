package dev.ozz.core.hint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HintsTest {
  private static final long A = 0x1000;
  private static final long B = 0x1008;
  private static final long FLAG = 0x2000;
  private static final long PRIVATE = 0x3000;
  private static final long LOCK = 0x4000;

  private static Call writer() {
    return new Call().store(1, A).store(2, B).store(3, FLAG);
  }

  private static Call reader() {
    return new Call().load(11, FLAG).load(12, A).load(13, B);
  }

  /** Each hint of one kind and with one switch, as "requested sites|pivot site@switch site". */
  private static List<String> hints(ReorderKind kind, Call first, Call second) {
    return Hints.rank(first.against(second)).stream()
        .filter(hint -> hint.kind() == kind && hint.plan().points().size() == 1)
        .map(
            hint ->
                "%s|%d@%d"
                    .formatted(
                        hint.plan().requests().stream()
                            .map(request -> Long.toString(request.site()))
                            .collect(Collectors.joining(",")),
                        hint.pivot().site(),
                        hint.plan().points().get(0).site()))
        .toList();
  }

  @Test
  void theStoreBarrierSlidesUpFromTheLastStore() {
    assertThat(hints(ReorderKind.STORE_STORE, writer(), reader()))
        .containsExactly("1,2|3@3", "1|2@3", "2|3@3", "1|2@2");
  }

  @Test
  void theLoadBarrierSlidesDownFromTheFirstLoad() {
    assertThat(hints(ReorderKind.LOAD_LOAD, writer(), reader()))
        .containsExactly("12,13|11@11", "12|11@11", "13|12@11", "13|12@12");
  }

  @Test
  void eitherCallMayBeTheOneThatReorders() {
    Hint best = Hints.rank(reader().against(writer())).get(0);

    assertThat(best.plan())
        .isEqualTo(
            new Plan(
                1,
                List.of(new Plan.Point(1, 3, 1, Plan.When.AFTER, 1)),
                List.of(
                    new Plan.Request(1, 1, 1, Plan.Action.DELAY_STORE, 0),
                    new Plan.Request(1, 2, 1, Plan.Action.DELAY_STORE, 0))));
  }

  @Test
  void correctMessagePassingHasNoHints() {
    Call publishes = new Call().store(1, A).release(3, FLAG);
    Call subscribes = new Call().load(11, FLAG, Event.Order.ACQUIRE).load(12, A);

    assertThat(Hints.rank(publishes.against(subscribes))).isEmpty();
  }

  @Test
  void aLaterStoreMayOvertakeAReleaseAndAllBeforeIt() {
    Call call = new Call().store(1, A).release(2, PRIVATE).store(3, FLAG);

    assertThat(hints(ReorderKind.STORE_STORE, call, reader())).containsExactly("1,2|3@3");
  }

  @Test
  void storesFromBothSidesOfAReleaseMayOvertakeAnEarlierOneTogether() {
    Call call = new Call().store(1, A).store(2, B).release(3, PRIVATE).store(4, FLAG);

    assertThat(hints(ReorderKind.STORE_STORE, call, reader())).contains("1,3|2@4");
  }

  @Test
  void aWriteBarrierOrdersStoresButNotALaterLoad() {
    Call call = new Call().store(1, A).barrier(Event.Order.WMB).store(2, PRIVATE).load(3, B);
    Call other = new Call().store(11, B).barrier(Event.Order.FULL).load(12, A);

    assertThat(hints(ReorderKind.STORE_STORE, call, other)).isEmpty();
    assertThat(hints(ReorderKind.STORE_LOAD, call, other)).containsExactly("1,2|3@3");
  }

  @Test
  void aBarrierForAtomicsOrdersNothingWithoutOne() {
    Call misused = new Call().store(1, A).barrier(Event.Order.BEFORE_ATOMIC).store(3, FLAG);
    Call proper =
        new Call()
            .store(1, A)
            .barrier(Event.Order.BEFORE_ATOMIC)
            .add(3, Event.Kind.RMW, Event.Order.NO_RESULT, FLAG, 4);

    assertThat(hints(ReorderKind.STORE_STORE, misused, reader())).containsExactly("1|3@3");
    assertThat(hints(ReorderKind.STORE_STORE, proper, reader())).isEmpty();
  }

  @Test
  void aStorePassesALockOrAnUnlockButNotAnUnlockAndThenALock() {
    Call locks = new Call().store(1, A).lock(LOCK).store(3, FLAG);
    Call unlocks = new Call().lock(LOCK).store(1, A).unlock(LOCK).store(3, FLAG);

    assertThat(hints(ReorderKind.STORE_STORE, locks, reader())).containsExactly("1|3@3");
    assertThat(hints(ReorderKind.STORE_STORE, unlocks, reader())).containsExactly("1,902|3@3");
    Call both = new Call().lock(LOCK).store(1, A).unlock(LOCK).lock(PRIVATE).store(3, FLAG);
    assertThat(hints(ReorderKind.STORE_STORE, both, reader())).isEmpty();
  }

  @Test
  void aCommonLockHidesOnlyTheAccessesUnderIt() {
    Call locked = new Call().lock(LOCK).store(1, A).store(2, B).store(3, FLAG).unlock(LOCK);
    Call partly = new Call().load(11, FLAG).load(12, A).lock(LOCK).load(13, B).unlock(LOCK);

    assertThat(hints(ReorderKind.STORE_STORE, locked, partly)).containsExactly("1|3@3", "1,2|3@3");
  }

  @Test
  void aMarkedHeadOrdersOnlyTheLoadsThatDependOnIt() {
    Call call =
        new Call()
            .load(11, FLAG)
            .load(12, A, Event.Order.ONCE, Event.Flag.HEAD)
            .load(13, B, Event.Flag.DEPENDENT);
    Call beside = new Call().load(11, FLAG, Event.Order.ONCE, Event.Flag.HEAD).load(13, B);

    assertThat(hints(ReorderKind.LOAD_LOAD, writer(), call)).containsExactly("12|11@11");
    assertThat(hints(ReorderKind.LOAD_LOAD, writer(), beside)).containsExactly("13|11@11");
  }

  @Test
  void aSwitchBehindAPointerFromTheOtherCallRanksLast() {
    Call call =
        new Call()
            .load(10, PRIVATE, Event.Order.ONCE, Event.Flag.HEAD)
            .load(11, FLAG, Event.Flag.DEPENDENT)
            .load(12, A, Event.Flag.DEPENDENT);

    Call pointsFirst = new Call().store(4, PRIVATE).store(1, A).store(3, FLAG);

    assertThat(hints(ReorderKind.LOAD_LOAD, pointsFirst, call))
        .containsExactly("12|11@10", "12|11@11");
  }

  @Test
  void storesToAnObjectThatIsNotYetPublishedAreDoubtful() {
    Call follows =
        new Call()
            .load(11, FLAG, Event.Order.ONCE, Event.Flag.HEAD)
            .load(12, A, Event.Flag.DEPENDENT)
            .load(13, B, Event.Flag.DEPENDENT);

    assertThat(Hints.rank(writer().against(follows)))
        .filteredOn(
            hint ->
                hint.prospect().outlook() == Outlook.DOUBTFUL && hint.plan().points().size() == 1)
        .extracting(Hint::plan)
        .flatExtracting(Plan::points)
        .containsExactlyInAnyOrder(
            new Plan.Point(0, 2, 1, Plan.When.AFTER, 0),
            new Plan.Point(1, 12, 1, Plan.When.BEFORE, 1));
  }

  @Test
  void aStoreThatNoProfileSawReadIsStillDelayedByADoubtfulHint() {
    Call call = new Call().store(1, PRIVATE).store(3, FLAG);

    assertThat(hints(ReorderKind.STORE_STORE, call, reader())).containsExactly("1|3@3");
    assertThat(Hints.rank(call.against(reader()))).allMatch(Hint::doubtful);
  }

  @Test
  void aPinnedStoreCanPublishButIsNeverDelayed() {
    Call call =
        new Call().store(1, A, Event.Flag.PINNED).store(2, B).store(3, FLAG, Event.Flag.PINNED);

    assertThat(hints(ReorderKind.STORE_STORE, call, reader())).containsExactly("2|3@3");
  }

  @Test
  void theThirdPassOfALoopHasItsOwnHint() {
    Call loop = new Call();
    for (int pass = 0; pass < 3; pass++) {
      loop.store(1, A).store(3, FLAG).barrier(Event.Order.FULL);
    }

    assertThat(Hints.rank(loop.against(reader())))
        .filteredOn(hint -> hint.kind() == ReorderKind.STORE_STORE)
        .extracting(hint -> hint.pivot().occurrence())
        .containsExactlyInAnyOrder(1, 2, 3);
  }

  @Test
  void callsOfAHundredThousandAccessesGiveABoundedList() {
    Call writes = new Call();
    Call reads = new Call();
    for (int i = 0; i < 100_000; i++) {
      writes.store(100_003L * (1 + i % 300), 8L * i);
      reads.load(100_003L * (1000 + i % 300), 8L * i);
    }

    assertThat(Hints.rank(writes.against(reads)))
        .hasSize(Hints.MAX_PER_PAIR)
        .allMatch(hint -> hint.plan().requests().size() <= Candidate.MAX_REQUESTED);
  }

  @Test
  void controlsSwitchInEveryPassOfALoop() {
    Call loop = new Call();
    IntStream.range(0, 200).forEach(pass -> loop.store(1, A));
    List<PairProfile> profiles = loop.against(new Call().load(11, A));

    assertThat(
            Stream.of(Schedules.withOneSwitch(profiles), Schedules.withinLoops(profiles))
                .flatMap(List::stream))
        .flatExtracting(Plan::points)
        .filteredOn(point -> point.site() == 1 && point.when() == Plan.When.AFTER)
        .extracting(Plan.Point::occurrence)
        .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, 200).boxed().toList());
  }

  @Test
  void controlsSwitchInTheGapBetweenTwoCriticalSections() {
    Call twice =
        new Call().lock(LOCK).store(1, A).unlock(LOCK).load(2, PRIVATE).lock(LOCK).store(3, B);
    Call once = new Call().lock(LOCK).load(11, A).load(12, B).unlock(LOCK);

    assertThat(Schedules.withOneSwitch(twice.against(once)))
        .allMatch(plan -> plan.requests().isEmpty())
        .flatExtracting(Plan::points)
        .contains(
            new Plan.Point(0, 2, 1, Plan.When.BEFORE, 0),
            new Plan.Point(0, 1, 1, Plan.When.AFTER, 0),
            new Plan.Point(1, 12, 1, Plan.When.BEFORE, 1));
  }
}
