package dev.ozz.core.hint;

import static dev.ozz.core.hint.ForecastTest.DATA;
import static dev.ozz.core.hint.ForecastTest.FLAG;
import static dev.ozz.core.hint.ForecastTest.publisher;
import static dev.ozz.core.hint.ForecastTest.subscriber;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A barrier that lacks a partner makes a hint likelier to show a bug. */
class ProspectTest {
  private static Prospect best(ReorderKind kind, Call writer, Call reader) {
    return Hints.rank(writer.against(reader)).stream()
        .filter(hint -> hint.kind() == kind)
        .findFirst()
        .orElseThrow()
        .prospect();
  }

  @Test
  void aReadersBarrierSpeaksAgainstTheWriter() {
    Call acquiring = new Call().load(11, FLAG, Event.Order.ACQUIRE).load(12, DATA);
    Call fenced = new Call().load(11, FLAG).barrier(Event.Order.RMB).load(12, DATA);
    Call glancing = new Call().load(10, FLAG).load(11, FLAG, Event.Order.ACQUIRE).load(12, DATA);
    Prospect plain = best(ReorderKind.STORE_STORE, publisher(), subscriber());

    assertThat(plain.halfOrdered()).isFalse();
    assertThat(List.of(acquiring, fenced, glancing))
        .map(reader -> best(ReorderKind.STORE_STORE, publisher(), reader))
        .allMatch(one -> one.halfOrdered() && one.odds() > plain.odds());
  }

  @Test
  void aWritersBarrierSpeaksAgainstTheReader() {
    Call releasing = new Call().store(1, DATA).release(2, FLAG);
    Call fenced = new Call().store(1, DATA).barrier(Event.Order.WMB).store(2, FLAG);
    Prospect plain = best(ReorderKind.LOAD_LOAD, publisher(), subscriber());

    assertThat(plain.halfOrdered()).isFalse();
    assertThat(List.of(releasing, fenced))
        .map(writer -> best(ReorderKind.LOAD_LOAD, writer, subscriber()))
        .allMatch(one -> one.halfOrdered() && one.odds() > plain.odds());
  }

  @Test
  void aBarrierBetweenAccessesInTheOtherOrderSaysNothing() {
    Call backwards = new Call().load(12, DATA).barrier(Event.Order.RMB).load(11, FLAG);

    assertThat(best(ReorderKind.STORE_STORE, publisher(), backwards).halfOrdered()).isFalse();
  }

  @Test
  void storesToAnObjectThatTheOtherCallHasYetToFindAreWorthLess() {
    long list = 0x3000;
    Trace writer = publisher().store(3, list).trace();
    Trace finding = new Call().load(10, list).load(11, FLAG).load(12, DATA).trace();
    Trace findingNothing = new Call().load(10, list).trace();

    Prospect hidden = atFlag(writer, finding, findingNothing);

    assertThat(hidden.odds()).isLessThan(atFlag(writer, finding, finding).odds());
    assertThat(hidden.outlook()).isEqualTo(Outlook.LIKELY);
  }

  @Test
  void aWakerRanksHighAgainstASleeperThatHasItsBarrier() {
    Call fenced = new Call().store(11, FLAG).barrier(Event.Order.FULL).load(12, DATA);
    Call plain = new Call().store(11, FLAG).load(12, DATA);

    assertThat(ofWaker(fenced)).isLessThan(ofWaker(plain));
  }

  private static Prospect ofWaker(Call sleeper) {
    Trace waker = new Call().store(1, DATA).load(2, FLAG).trace();
    Plan.Point pause = Plan.Point.before(1, sleeper.trace().events().get(0));
    return Hints.rank(List.of(new PairProfile(0, waker, sleeper.trace(), pause))).stream()
        .filter(hint -> hint.thread() == 0 && hint.kind() == ReorderKind.STORE_LOAD)
        .findFirst()
        .orElseThrow()
        .prospect();
  }

  private static Prospect atFlag(Trace writer, Trace second, Trace first) {
    return Hints.rank(
            List.of(new PairProfile(0, writer, second), new PairProfile(1, writer, first)))
        .stream()
        .filter(hint -> hint.kind() == ReorderKind.STORE_STORE)
        .filter(hint -> hint.plan().points().get(0).site() == 2)
        .findFirst()
        .orElseThrow()
        .prospect();
  }
}
