package dev.ozz.core.fuzz;

import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;

/** Shares one guest's time among the things that a campaign does. */
final class TimeBudget {
  /** Until then a corpus lacks most calls, and what its pairs share is mostly the allocator's. */
  private static final Duration YOUTH = Duration.ofSeconds(30);

  private static final Duration SEEDS_FIRST = Duration.ofMinutes(2);

  /** A kind of work, and the most of the time that it gets while there is other work. */
  enum Work {
    /** Failures whose titles are known. A new crash is judged at once, outside of any share. */
    TRIAGE(0.25),
    /** Pairs that pass a barrier which a patch has removed. */
    REORDER_AIMED(0.25),
    /** Pairs of a call that sleeps and the call that wakes it. */
    REORDER_WAKE_UPS(0.05),
    REORDER(0.33, 0.1),
    SEARCH_SEEDS(0.3),
    SEED(1),
    /** The shares add up to more than all the time, and everything else feeds on new programs. */
    EXPLORE_AT_LEAST(0.2),
    /** Pairs that talk in a new way, but show no hint until they are profiled in both orders. */
    REORDER_UNPROMISING(0.02),
    REORDER_DOUBTFUL(0.01),
    REORDER_MOVED(0.01),
    /** Known sites in the states of new corpus programs. */
    RETEST_CORPUS(0.05, 0.03),
    /** Known sites in any other state. Once exploring is dry, they get what new pairs leave too. */
    RETEST(0.01),
    /** Running two corpus programs as one, to find new pairs. */
    JOIN(0.09),
    OPERANDS(0.02),
    /** Making calls wait, and finding the calls that wake them. */
    WAITS(0.03),
    ADMIT(0.25, 0.45),
    PROFILE(0.05),
    EXPLORE(1);

    private final double share;
    private final double shareInYouth;

    Work(double share) {
      this(share, share);
    }

    Work(double share, double shareInYouth) {
      this.share = share;
      this.shareInYouth = shareInYouth;
    }
  }

  private final Map<Work, Long> spent = new EnumMap<>(Work.class);
  private final boolean growsFirst;
  private long total;

  /** {@code growsFirst} says that the corpus comes before its tests while the campaign is young. */
  TimeBudget(boolean growsFirst) {
    this.growsFirst = growsFirst;
  }

  boolean allows(Work work) {
    return spent.getOrDefault(work, 0L) <= shareOf(work);
  }

  private long shareOf(Work work) {
    boolean young = growsFirst && total < YOUTH.toNanos();
    return (long) ((young ? work.shareInYouth : work.share) * total);
  }

  /** Whether the seeds get what promising pairs leave. Long searches would starve the corpus. */
  boolean favoursSeeds() {
    return !growsFirst || total < SEEDS_FIRST.toNanos();
  }

  void charge(Work work, long nanos) {
    spent.merge(work, nanos, Long::sum);
    total += comesOnTop(work) ? 0 : nanos;
    if (work == Work.SEED) {
      // Making up for the wait behind a large corpus would keep admission out for longer still.
      EnumSet.range(Work.EXPLORE_AT_LEAST, Work.EXPLORE)
          .forEach(later -> spent.merge(later, shareOf(later), Math::max));
    }
  }

  /**
   * One verdict may take minutes, and all other work would then count as far behind. A long search
   * of the seeds would leave no time for the last shares, that of admission among them.
   */
  private boolean comesOnTop(Work work) {
    return work == Work.TRIAGE || (work == Work.SEARCH_SEEDS && !favoursSeeds());
  }
}
