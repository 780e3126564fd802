package dev.ozz.core.hint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The hints that go beyond delaying plain stores and reading old values between barriers. */
class WiderHintsTest {
  private static final long DATA = 0x1000;
  private static final long FLAG = 0x2000;
  private static final long GATE = 0x3000;
  private static final long LOCK = 0x4000;

  /** Each plan that a campaign would run for thread 0, as "first thread: requests @ switches". */
  private static List<String> plans(List<PairProfile> profiles) {
    return Hints.rank(profiles).stream()
        .filter(hint -> hint.thread() == 0 && !hint.futile())
        .map(Hint::plan)
        .map(
            plan ->
                "%d: %s @ %s"
                    .formatted(
                        plan.firstThread(),
                        plan.requests().stream()
                            .map(one -> one.action() + " " + one.site())
                            .collect(Collectors.joining(", ")),
                        plan.points().stream()
                            .map(one -> one.when() + " " + one.site())
                            .collect(Collectors.joining(", "))))
        .toList();
  }

  private static Call refill() {
    return new Call().load(11, FLAG, Event.Order.ACQUIRE).store(12, DATA);
  }

  @Test
  void anAtomicIsDelayedForALoadAndPassedByAnOldLoadForAnotherAtomic() {
    Call waker = new Call().update(1, DATA, Event.Order.NO_RESULT).load(2, FLAG);
    Call tests = new Call().store(11, FLAG).barrier(Event.Order.FULL).load(12, DATA);
    Call takes =
        new Call().store(11, FLAG).barrier(Event.Order.FULL).update(12, DATA, Event.Order.ACQUIRE);

    assertThat(plans(waker.against(tests))).contains("0: DELAY_STORE 1 @ AFTER 2");
    assertThat(plans(waker.against(takes))).containsExactly("0: READ_OLD_VALUE 2 @ BEFORE 1");
  }

  @Test
  void aPendingUnlockIsOfNoUseIfTheOtherCallTakesThatLock() {
    Call writer = new Call().lock(LOCK).store(1, DATA).unlock(LOCK).store(2, FLAG);
    Call locks = new Call().load(11, FLAG).lock(LOCK).unlock(LOCK).load(12, DATA);

    assertThat(plans(writer.against(locks))).isEmpty();
  }

  @Test
  void aCopyThatIsTooLongIsDelayedWhereTheOtherCallReads() {
    Call writer =
        new Call().add(1, Event.Kind.STORE, Event.Order.PLAIN, 0x10000, 20_000).store(2, FLAG);
    Call reader = new Call().load(11, FLAG, Event.Order.ACQUIRE).load(12, 0x10000 + 19_000);

    assertThat(Hints.rank(writer.against(reader)).get(0).plan().requests())
        .extracting(Plan.Request::steps)
        .containsExactly(19_000);
  }

  @Test
  void aLoadIsLateOnlyIfThePassOffersItAndNothingOrdersIt() {
    Call offered = new Call().load(1, DATA).unused(1).store(2, FLAG);
    Call unlocks = new Call().lock(LOCK).load(1, DATA).unlock(LOCK).unused(1).store(2, FLAG);

    assertThat(plans(offered.against(refill()))).containsExactly("0: READ_LATE 1 @ AFTER 2");
    assertThat(plans(unlocks.against(refill())))
        .containsExactly("0: READ_LATE 1, DELAY_STORE 902 @ AFTER 2");
    assertThat(
            List.of(
                new Call().load(1, DATA).store(2, FLAG),
                new Call().load(1, DATA).unused(1).release(2, FLAG),
                new Call().load(1, DATA, Event.Order.ACQUIRE).unused(1).store(2, FLAG),
                new Call().load(1, DATA).barrier(Event.Order.FULL).unused(1).store(2, FLAG)))
        .allMatch(call -> plans(call.against(refill())).isEmpty());
  }

  @Test
  void aReaderThatMustPassACheckFirstStartsAndPausesAfterIt() {
    Trace writer =
        new Call().store(1, GATE).barrier(Event.Order.FULL).store(2, DATA).store(3, FLAG).trace();
    List<PairProfile> inTurn =
        List.of(
            new PairProfile(0, writer, new Call().load(11, GATE).trace()),
            new PairProfile(1, writer, new Call().load(11, GATE).load(12, FLAG).trace()));
    Trace whole =
        new Call().load(11, GATE).load(12, FLAG).barrier(Event.Order.RMB).load(13, DATA).trace();

    List<Pause> pauses = Pause.of(inTurn);

    assertThat(pauses)
        .containsExactly(new Pause(new Plan.Point(1, 12, 1, Plan.When.BEFORE, 1), true));
    assertThat(
            plans(
                List.of(
                    inTurn.get(0),
                    inTurn.get(1),
                    pauses.get(0).profile(writer, whole).orElseThrow())))
        .contains("1: DELAY_STORE 2 @ AFTER 3, BEFORE 12");
  }

  @Test
  void aPauseStaysOutsideALockThatTheOtherCallNeeds() {
    Trace writer = new Call().lock(LOCK).store(1, GATE).unlock(LOCK).store(3, FLAG).trace();
    Trace reader = new Call().load(11, GATE).lock(LOCK).load(12, FLAG).unlock(LOCK).trace();

    assertThat(
            Pause.of(
                List.of(
                    new PairProfile(0, writer, new Call().load(11, GATE).trace()),
                    new PairProfile(1, writer, reader))))
        .extracting(pause -> pause.point().site())
        .containsExactly(901L);
  }

  @Test
  void bothCallsReorderOnlyIfTheSecondAddsSomething() {
    Call writer = new Call().store(1, GATE).barrier(Event.Order.WMB).store(2, DATA).store(3, FLAG);
    Call reader = new Call().load(11, FLAG).load(12, DATA).load(13, GATE);
    Call narrow = new Call().load(11, FLAG).load(12, DATA);

    assertThat(plans(writer.against(reader)))
        .contains("1: DELAY_STORE 2, READ_OLD_VALUE 12, READ_OLD_VALUE 13 @ AFTER 3, BEFORE 11");
    assertThat(plans(writer.against(narrow))).containsExactly("0: DELAY_STORE 2 @ AFTER 3");
  }
}
