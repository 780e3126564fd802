package dev.ozz.core.hint;

import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Hints in which both calls reorder, for failures that one missing barrier alone does not cause.
 */
final class JointHints {
  /** So many of each call's best hints are combined. */
  private static final int MOST_PER_THREAD = 3;

  private JointHints() {}

  /** {@code ranked} are the hints of a pair, best first. */
  static List<Hint> of(List<Hint> ranked) {
    List<Hint> joint = new ArrayList<>();
    for (int thread = 0; thread < 2; thread++) {
      List<Hint> others = best(ranked, 1 - thread, hint -> true);
      for (Hint delaying : best(ranked, thread, hint -> hint.action() == Plan.Action.DELAY_STORE)) {
        others.stream()
            .filter(other -> addsTo(delaying, other))
            .forEach(other -> joint.add(join(delaying, other)));
      }
    }
    return joint;
  }

  private static List<Hint> best(List<Hint> ranked, int thread, Predicate<Hint> wanted) {
    return ranked.stream()
        .filter(hint -> hint.thread() == thread && hint.plan().points().size() == 1)
        .filter(hint -> !hint.doubtful() && hint.prospect().cyclic() && wanted.test(hint))
        .limit(MOST_PER_THREAD)
        .toList();
  }

  /** An old load adds nothing if the store that it would miss is delayed anyway. */
  private static boolean addsTo(Hint delaying, Hint other) {
    return other.reordered().stream()
        .anyMatch(
            theirs ->
                delaying.reordered().stream()
                    .noneMatch(own -> own.access().site() == theirs.partnerSite()));
  }

  /** A call that reads old values must have begun before the stores that it misses. */
  private static Hint join(Hint delaying, Hint other) {
    int first = other.action() == Plan.Action.READ_OLD_VALUE ? other.thread() : delaying.thread();
    Plan plan = delaying.plan().plus(first, other.plan().points(), other.plan().requests());
    return new Hint(
        delaying.kind(),
        delaying.pivot(),
        delaying.reordered(),
        plan,
        new Prospect(Outlook.DOUBTFUL, false, false));
  }
}
