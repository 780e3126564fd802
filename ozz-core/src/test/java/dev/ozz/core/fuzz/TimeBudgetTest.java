package dev.ozz.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.EnumSet;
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

  @Test
  void endlessSeedSearchesLeaveTimeForAdmission() {
    TimeBudget budget = new TimeBudget(true);
    Set<TimeBudget.Work> absent =
        EnumSet.of(TimeBudget.Work.TRIAGE, TimeBudget.Work.REORDER_AIMED, TimeBudget.Work.SEED);
    int admissions = 0;
    for (int second = 0; second < 3600; second++) {
      TimeBudget.Work next =
          Stream.of(TimeBudget.Work.values())
              .filter(work -> !absent.contains(work) && budget.allows(work))
              .findFirst()
              .orElseThrow();
      budget.charge(next, Duration.ofSeconds(1).toNanos());
      admissions += next == TimeBudget.Work.ADMIT ? 1 : 0;
    }

    assertThat(admissions).isGreaterThan(360);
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
