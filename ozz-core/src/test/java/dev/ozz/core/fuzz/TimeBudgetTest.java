package dev.ozz.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TimeBudgetTest {
  /** Of this time, tests have had a fifth and admitting a third. */
  private static TimeBudget after(Duration time, boolean growsFirst) {
    TimeBudget budget = new TimeBudget(growsFirst);
    budget.charge(TimeBudget.Work.REORDER, time.toNanos() * 3 / 15);
    budget.charge(TimeBudget.Work.ADMIT, time.toNanos() * 5 / 15);
    budget.charge(TimeBudget.Work.EXPLORE, time.toNanos() * 7 / 15);
    return budget;
  }

  @Test
  void aYoungCampaignGrowsItsCorpusFirst() {
    TimeBudget young = after(Duration.ofSeconds(15), true);

    assertThat(young.allows(TimeBudget.Work.ADMIT)).isTrue();
    assertThat(young.allows(TimeBudget.Work.REORDER)).isFalse();
  }

  @Test
  void withoutAFocusSeedsComeFirstOnlyAtTheStart() {
    assertThat(after(Duration.ofMinutes(1), true).favoursSeeds()).isTrue();
    assertThat(after(Duration.ofMinutes(3), true).favoursSeeds()).isFalse();
    assertThat(after(Duration.ofMinutes(3), false).favoursSeeds()).isTrue();
  }

  /** Does the work that is due for so many seconds, and returns how many went to admission. */
  private static int admissionsIn(int seconds, TimeBudget budget, TimeBudget.Work... absent) {
    Set<TimeBudget.Work> none = EnumSet.of(TimeBudget.Work.TRIAGE, TimeBudget.Work.REORDER_AIMED);
    none.addAll(List.of(absent));
    int admissions = 0;
    for (int second = 0; second < seconds; second++) {
      TimeBudget.Work next =
          Stream.of(TimeBudget.Work.values())
              .filter(work -> !none.contains(work) && budget.allows(work))
              .findFirst()
              .orElseThrow();
      budget.charge(next, Duration.ofSeconds(1).toNanos());
      admissions += next == TimeBudget.Work.ADMIT ? 1 : 0;
    }
    return admissions;
  }

  @Test
  void endlessSeedSearchesLeaveTimeForAdmission() {
    assertThat(admissionsIn(3600, new TimeBudget(true), TimeBudget.Work.SEED)).isGreaterThan(360);
  }

  @Test
  void admissionGetsItsShareAsSoonAsALargeCorpusIsLoaded() {
    TimeBudget budget = new TimeBudget(true);

    assertThat(admissionsIn(1500, budget)).isZero();
    assertThat(admissionsIn(300, budget, TimeBudget.Work.SEED)).isGreaterThan(30);
  }

  @Test
  void anOlderOrFocusedCampaignTestsFirst() {
    assertThat(
            new TimeBudget[] {
              after(Duration.ofMinutes(1), true), after(Duration.ofSeconds(15), false)
            })
        .allMatch(one -> one.allows(TimeBudget.Work.REORDER) && !one.allows(TimeBudget.Work.ADMIT));
  }
}
