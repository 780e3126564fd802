package dev.ozz.core.litmus;

import dev.ozz.core.model.Plan;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A plan in the search. Its children each make one more choice, later in the run than all of its
 * own, so no plan comes up twice.
 *
 * @param next the running thread's first step that may still read an old value
 */
record Branch(Plan plan, Turn turn, int next, Choice choice) {
  /**
   * The last stretch in which one thread runs. Positions count a thread's steps.
   *
   * @param parkedAt how far the other thread had come
   * @param interrupted the other's last step, or null if this turn did not interrupt it
   */
  record Turn(int thread, int start, int parkedAt, @Nullable Footprint interrupted) {
    static final int FINISHED = Integer.MAX_VALUE;

    int other() {
      return 1 - thread;
    }
  }

  /** The newest choice of a plan. If it changed nothing, another branch covers its children. */
  sealed interface Choice {}

  /** No reordering was added. */
  record InOrder() implements Choice {}

  /** Stores were delayed at the last switch, of which this is the oldest. */
  record Delay(Step store) implements Choice {}

  /** A read was put off past the last switch. */
  record Late(Step read) implements Choice {}

  /**
   * A load steps back over stores.
   *
   * @param available how many the other thread has made there
   * @param newer the effect of stepping back over one store less
   */
  record OldValue(Step load, int stores, int available, Optional<Long> newer) implements Choice {}

  static Branch root(int firstThread) {
    return new Branch(
        Plan.inTurn(firstThread), new Turn(firstThread, 0, 0, null), 0, new InOrder());
  }

  /** The plan with more points and requests. */
  Plan adding(List<Plan.Point> points, List<Plan.Request> requests) {
    return plan.plus(plan.firstThread(), points, requests);
  }
}
