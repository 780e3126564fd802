package dev.ozz.core.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.TestReport;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ShortlistTest {
  private static final TestReport NO_EFFECT = new TestReport(1, 1, 0, List.of(), false);

  private final Shortlist many =
      new Shortlist(
          LongStream.range(1, 100).mapToObj(site -> hint(site, 200)).toList(),
          Shortlist.allowanceOf(List.of()));

  private static TestReport missing(long site) {
    TestReport.Reordering missed =
        new TestReport.Reordering(Plan.Action.DELAY_STORE, 0, site, 1, 99, 16, 0, 1);
    return new TestReport(1, 1, 0, List.of(missed), false);
  }

  private static Event store(long site) {
    return new Event(Event.word(site, Event.Kind.STORE, Event.Order.PLAIN), 1, 8 * site, 8);
  }

  private static Hint hint(long delayed, long pivot) {
    Plan plan =
        new Plan(
            0,
            List.of(Plan.Point.after(0, store(pivot))),
            List.of(Plan.Request.delayStoreAt(0, store(delayed))));
    return new Hint(
        ReorderKind.STORE_STORE,
        store(pivot),
        List.of(new Hint.Reordered(store(delayed), 99)),
        plan,
        false);
  }

  @Test
  void onlyAnAccessThatWasMissedGetsItsOtherHints() {
    Shortlist shortlist =
        new Shortlist(
            List.of(hint(1, 5), hint(1, 6), hint(2, 7), hint(2, 8)),
            Shortlist.allowanceOf(List.of()));

    assertThat(shortlist.nextRound()).containsExactly(hint(1, 5), hint(2, 7));
    shortlist.record(hint(1, 5), NO_EFFECT);
    shortlist.record(hint(2, 7), missing(2));
    assertThat(shortlist.nextRound()).containsExactly(hint(2, 8));
    assertThat(shortlist.nextRound()).isEmpty();
    assertThat(shortlist.left()).isEmpty();
  }

  @Test
  void roundsGrowWhileTheyHaveAnEffectUpToABound() {
    List<Integer> sizes = new ArrayList<>();
    for (List<Hint> round = many.nextRound(); !round.isEmpty(); round = many.nextRound()) {
      sizes.add(round.size());
      many.record(round.get(0), missing(round.get(0).reordered().get(0).access().site()));
    }

    assertThat(sizes).containsExactly(3, 6, 12, 24, 3);
    assertThat(many.left()).hasSize(99 - 48);
  }

  @Test
  void aRoundWithoutEffectIsTheLastAndLosesNoHint() {
    many.nextRound().forEach(hint -> many.record(hint, NO_EFFECT));

    assertThat(many.nextRound()).isEmpty();
    assertThat(many.left()).hasSize(96);
  }
}
