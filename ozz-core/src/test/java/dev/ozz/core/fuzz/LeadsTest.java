package dev.ozz.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What a campaign takes a hint or a pair to be worth. */
class LeadsTest {
  private final FollowedLeads followed = new FollowedLeads();
  private final PairYields yields = new PairYields();

  @Test
  void codeThatHasBeenTriedGivesWayToCodeThatHasNot() {
    Lead tried = new Lead(1, 100, 2);
    Lead inTheSameFunction = new Lead(2, 100, 1);
    Lead elsewhere = new Lead(3, 200, 1);
    List<Lead> leads = List.of(tried, inTheSameFunction, elsewhere);
    assertThat(followed.choose(leads, 0, 1)).containsExactly(0);

    followed.add(tried);

    assertThat(followed.choose(leads, 0, 3)).containsExactly(2, 1, 0);
  }

  @Test
  void oneChoiceSpreadsOverPlacesAndStopsAtTheBar() {
    List<Lead> leads = List.of(new Lead(1, 100, 4), new Lead(1, 100, 4), new Lead(2, 200, 2));

    assertThat(followed.choose(leads, 0, 9)).containsExactly(0, 2, 1);
    assertThat(followed.choose(leads, 1, 9)).containsExactly(0, 2);
  }

  @Test
  void theBestIsChosenWhateverTheBar() {
    assertThat(followed.choose(List.of(new Lead(1, 100, 1), new Lead(2, 200, 2)), 99, 9))
        .containsExactly(1);
  }

  @Test
  void aPairLosesWorthWithEachTurnInVainAndRegainsItWithAHit() {
    PairYields.Key pair = new PairYields.Key(1, 10);
    PairYields.Key ofTheSameKind = new PairYields.Key(1, 11);
    yields.record(pair, false);
    yields.record(pair, false);

    assertThat(yields.of(pair)).isPositive().isLessThan(yields.of(ofTheSameKind));
    assertThat(yields.of(ofTheSameKind)).isLessThan(yields.of(new PairYields.Key(2, 12)));

    yields.record(pair, true);

    assertThat(yields.of(pair)).isEqualTo(yields.of(ofTheSameKind));
  }
}
