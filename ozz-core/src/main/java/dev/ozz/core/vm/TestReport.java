package dev.ozz.core.vm;

import dev.ozz.core.model.Plan;
import java.util.List;

/**
 * What really happened in a pair, up to its end or the crash.
 *
 * @param pointsReached how many of the plan's points a thread got to
 * @param pointsFired at how many of those the other thread took over
 * @param yields how often control passed because a thread slept or spun
 * @param observed the first reorderings that took effect, up to 64
 * @param disturbed whether an interrupt, another task or a time limit cut the test short
 */
public record TestReport(
    int pointsReached, int pointsFired, int yields, List<Reordering> observed, boolean disturbed) {

  public static final TestReport NONE = new TestReport(0, 0, 0, List.of(), false);

  /**
   * A load that missed a store, because the store was delayed or the load read an old value.
   *
   * @param thread the one whose access was reordered
   * @param site the reordered access
   * @param otherSite the other thread's load or store
   * @param seen what the load got
   * @param missed what it would have got in order
   */
  public record Reordering(
      Plan.Action action,
      int thread,
      long site,
      int occurrence,
      long otherSite,
      long address,
      long seen,
      long missed) {}

  public TestReport {
    observed = List.copyOf(observed);
  }

  /** A test that reordered nothing showed nothing, and is counted apart. */
  public boolean effective() {
    return pointsFired > 0 && !observed.isEmpty();
  }
}
