package dev.ozz.core.hint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import org.junit.jupiter.api.Test;

/** A call that only frees an object still shares it. */
class FreeTest {
  private static final long OBJECT = 0x1000;
  private static final long FLAG = 0x2000;

  private final Call freer =
      new Call().load(11, FLAG).add(0, Event.Kind.OPAQUE, Event.Order.PLAIN, OBJECT, 32);

  @Test
  void aStoreToTheObjectIsDelayedPastTheFlag() {
    Call user = new Call().store(1, OBJECT + 24).store(2, OBJECT + 32).store(3, FLAG);
    Plan plan = Hints.rank(user.against(freer)).get(0).plan();
    assertThat(plan.requests()).extracting(Plan.Request::site).containsExactly(1L);
    assertThat(plan.points()).extracting(Plan.Point::site).containsExactly(3L);
  }

  @Test
  void aLoadOfTheObjectGetsInOrderControlsAndTheFreeGetsNone() {
    assertThat(Schedules.withOneSwitch(new Call().load(1, OBJECT).against(freer)))
        .flatExtracting(Plan::points)
        .extracting(Plan.Point::site)
        .containsExactly(1L, 1L);
  }
}
