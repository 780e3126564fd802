package dev.ozz.core.hint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the profiles say of a hint before it runs. */
class ForecastTest {
  static final long DATA = 0x1000;
  static final long FLAG = 0x2000;
  private static final long OTHER = 0x3000;
  private static final long LOCK = 0x4000;

  static Call publisher() {
    return new Call().store(1, DATA).store(2, FLAG);
  }

  static Call subscriber() {
    return new Call().load(11, FLAG).load(12, DATA);
  }

  private static Call count(Call call) {
    return call.add(8, Event.Kind.RMW, Event.Order.FULL, OTHER, 8);
  }

  private static Call takeBit() {
    return new Call().add(7, Event.Kind.RMW, Event.Order.ACQUIRE, LOCK, 8);
  }

  private static Prospect best(ReorderKind kind, List<PairProfile> profiles) {
    return Hints.rank(profiles).stream()
        .filter(hint -> hint.kind() == kind)
        .findFirst()
        .orElseThrow()
        .prospect();
  }

  private static Prospect ofStores(Call writer, Call reader) {
    return best(ReorderKind.STORE_STORE, writer.against(reader));
  }

  @Test
  void messagePassingIsSureAndCyclicOnBothSides() {
    List<PairProfile> profiles = publisher().against(subscriber());

    assertThat(
            List.of(best(ReorderKind.STORE_STORE, profiles), best(ReorderKind.LOAD_LOAD, profiles)))
        .containsOnly(new Prospect(Outlook.SURE, true, false));
  }

  @Test
  void aReaderThatTakesTheDataFirstSeesNothingThatAnInterleavingCouldNotShow() {
    Call backwards = new Call().load(12, DATA).load(11, FLAG);

    assertThat(ofStores(publisher(), backwards))
        .isEqualTo(new Prospect(Outlook.SURE, false, false));
  }

  @Test
  void aStalePointerRanksBeforeMoreStaleNumbers() {
    Call writer =
        new Call()
            .store(1, OTHER)
            .store(2, OTHER + 8)
            .store(3, FLAG + 8)
            .barrier(Event.Order.WMB)
            .store(4, DATA)
            .store(5, FLAG);
    Call reader =
        new Call()
            .load(11, FLAG)
            .load(12, DATA, Event.Flag.HEAD)
            .load(13, FLAG + 8)
            .load(14, OTHER)
            .load(15, OTHER + 8);

    assertThat(Hints.rank(writer.against(reader)))
        .filteredOn(hint -> hint.kind() == ReorderKind.STORE_STORE)
        .extracting(hint -> hint.plan().requests().stream().map(Plan.Request::site).toList())
        .containsSubsequence(List.of(4L), List.of(1L, 2L));
  }

  @Test
  void aStoreThatChangesNothingCannotBeMissed() {
    Call writer = new Call().store(1, DATA, Event.Flag.UNCHANGED).store(2, FLAG);

    assertThat(ofStores(writer, subscriber()).outlook()).isNotIn(Outlook.SURE, Outlook.LIKELY);
  }

  @Test
  void aStoreThatALoopOverwritesBeforeTheSwitchCannotBeMissed() {
    Call loop = new Call().store(1, DATA).store(2, DATA).barrier(Event.Order.WMB).store(3, DATA);

    assertThat(ofStores(loop, subscriber()).outlook()).isNotIn(Outlook.SURE, Outlook.LIKELY);
  }

  @Test
  void storesBehindTheOtherCallsPointerAreDoubtfulWhenTheirCallStartsFirst() {
    Call maker = new Call().store(10, OTHER).load(11, FLAG).load(12, DATA);
    Call user = new Call().load(9, OTHER, Event.Flag.HEAD).store(1, DATA).store(2, FLAG);

    assertThat(Hints.rank(maker.against(user)))
        .filteredOn(hint -> hint.thread() == 1 && hint.kind() == ReorderKind.STORE_STORE)
        .allMatch(Hint::doubtful)
        .first()
        .extracting(Hint::prospect)
        .isEqualTo(new Prospect(Outlook.DOUBTFUL, true, false));
  }

  @Test
  void whatFollowsTheLastPutIsDoubtfulWhileTheSwitchingCallHoldsAReference() {
    Call user = count(count(new Call()).store(1, DATA).store(2, FLAG));
    Call closer = count(new Call()).load(11, FLAG).load(12, DATA);
    Call otherUser = count(count(new Call()).load(11, FLAG).load(12, DATA));

    assertThat(ofStores(user, closer).outlook()).isEqualTo(Outlook.DOUBTFUL);
    assertThat(ofStores(user, otherUser).outlook()).isEqualTo(Outlook.LIKELY);
  }

  @Test
  void twoCallsThatTakeAReferenceToOneObjectDoNotFollowEachOthersPointer() {
    Call writer =
        count(count(new Call().load(7, OTHER, Event.Flag.HEAD)).store(1, DATA).store(2, FLAG));
    Call reader =
        count(count(new Call().load(7, OTHER, Event.Flag.HEAD)).load(11, FLAG).load(12, DATA));

    assertThat(ofStores(writer, reader).outlook()).isEqualTo(Outlook.LIKELY);
  }

  @Test
  void aBitLockStopsTheOtherCallOnlyUntilItIsCleared() {
    Call waiter = takeBit().load(11, FLAG).load(12, DATA);
    Call holder = takeBit().store(1, DATA).store(2, FLAG).release(3, LOCK);
    Call careless = takeBit().store(1, DATA).add(3, Event.Kind.RMW, Event.Order.NO_RESULT, LOCK, 8);

    assertThat(ofStores(holder, waiter).outlook()).isEqualTo(Outlook.DOUBTFUL);
    assertThat(ofStores(careless, waiter).outlook()).isEqualTo(Outlook.SURE);
  }

  @Test
  void noLoadPassesAStoreThatAPinnedAtomicHasPulledThroughAWriteBarrier() {
    Call writer =
        new Call()
            .store(1, DATA)
            .barrier(Event.Order.WMB)
            .add(2, Event.Kind.RMW, Event.Order.NO_RESULT, OTHER, 8, Event.Flag.PINNED)
            .load(3, FLAG);

    assertThat(Hints.rank(writer.against(new Call().store(11, FLAG).load(12, DATA))))
        .noneMatch(hint -> hint.thread() == 0 && hint.kind() == ReorderKind.STORE_LOAD);
  }

  @Test
  void aLockThatIsHeldAtTheSwitchStopsTheOtherCallUnlessBothOnlyRead() {
    Call passesLock = new Call().lock(LOCK).unlock(LOCK).load(11, FLAG).load(12, DATA);
    Call sharesLock = new Call().readLock(LOCK).load(11, FLAG).load(12, DATA);
    Call holder = new Call().readLock(LOCK).store(1, DATA).store(2, FLAG);

    assertThat(ofStores(holder, passesLock).outlook()).isEqualTo(Outlook.FUTILE);
    assertThat(ofStores(holder, sharesLock).outlook()).isEqualTo(Outlook.SURE);
  }

  @Test
  void aReadOfALaterStoreMayTurnTheOtherCallAside() {
    Call writer = publisher().barrier(Event.Order.WMB).store(3, OTHER);
    Call reader = new Call().load(10, OTHER).load(11, FLAG).load(12, DATA);

    assertThat(ofStores(writer, reader).outlook()).isEqualTo(Outlook.LIKELY);
  }

  @Test
  void aSwitchThatTheCallReachesOnlyWhenItRunsSecondIsFutile() {
    List<PairProfile> profiles =
        List.of(
            new PairProfile(0, new Call().load(9, OTHER).trace(), subscriber().trace()),
            new PairProfile(1, publisher().trace(), subscriber().trace()));

    assertThat(best(ReorderKind.STORE_STORE, profiles).outlook()).isEqualTo(Outlook.FUTILE);
  }

  @Test
  void aLoadThroughAFreshPointerCannotBeOlderThanThePointer() {
    Call follows = new Call().load(11, FLAG, Event.Flag.HEAD).load(12, DATA, Event.Flag.DEPENDENT);
    Call looksElsewhere = new Call().load(11, FLAG, Event.Flag.HEAD).load(12, DATA);

    assertThat(best(ReorderKind.LOAD_LOAD, publisher().against(follows)).outlook())
        .isEqualTo(Outlook.FUTILE);
    assertThat(best(ReorderKind.LOAD_LOAD, publisher().against(looksElsewhere)).outlook())
        .isEqualTo(Outlook.SURE);
  }

  @Test
  void droppingABarrierGivesOnlyTheHintsThatCrossIt() {
    Call writer =
        new Call()
            .store(1, OTHER)
            .store(2, OTHER + 8)
            .barrier(Event.Order.WMB)
            .store(3, DATA)
            .release(4, FLAG);
    Call reader =
        new Call()
            .load(11, FLAG, Event.Order.ACQUIRE)
            .load(12, DATA)
            .barrier(Event.Order.RMB)
            .load(13, OTHER + 8)
            .load(14, OTHER);
    List<PairProfile> profiles = writer.against(reader);

    assertThat(Hints.across(profiles, LongSet.of(4), Event.Order.ONCE))
        .extracting(hint -> hint.pivot().site(), hint -> hint.plan().requests().get(0).site())
        .containsExactly(tuple(4L, 3L));
    assertThat(Hints.across(profiles, LongSet.of(11), Event.Order.ONCE))
        .extracting(hint -> hint.pivot().site(), hint -> hint.plan().requests().get(0).site())
        .containsExactly(tuple(11L, 12L));
  }

  @Test
  void aThreadIsMovedWhereItUsesWhatTheCallsShareOnlyOnOneCpu() {
    Call guarded = new Call().store(1, DATA).load(2, OTHER, Event.Flag.MOVABLE);
    Call elsewhere =
        new Call()
            .load(10, FLAG + 8, Event.Flag.MOVABLE)
            .load(11, DATA + 0x100, Event.Flag.MOVABLE);
    List<PairProfile> profiles =
        List.of(
            new PairProfile(0, guarded.trace(), elsewhere.trace()),
            new PairProfile(1, guarded.trace(), elsewhere.trace()));

    assertThat(Moves.of(profiles, LongSet.of(1, 11)))
        .containsExactly(
            new Plan.Point(0, 2, 1, Plan.When.BEFORE, 1),
            new Plan.Point(1, 11, 1, Plan.When.BEFORE, 0));
    assertThat(Moves.of(publisher().against(subscriber()), LongSet.of(1, 12))).isEmpty();
  }
}
