package dev.ozz.core.fuzz;

import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Calls that gave new edges and wait to be checked, those near the focus and with most edges first.
 */
final class Discoveries {
  /** Past this, checking them comes before finding more. */
  private static final int MANY = 2000;

  private final Queue<Discovery> queue =
      new PriorityQueue<>(
          Comparator.comparing((Discovery one) -> !one.nearFocus())
              .thenComparingInt(one -> -one.edges().size()));

  /**
   * A call of a program, and the edges that it claims.
   *
   * @param way null if the program was not bred
   */
  record Discovery(
      Program program, int call, IntSet edges, boolean nearFocus, Yields.@Nullable Way way) {}

  synchronized void addAll(List<Discovery> found) {
    queue.addAll(found);
  }

  synchronized Optional<Discovery> next() {
    return Optional.ofNullable(queue.poll());
  }

  synchronized boolean overflows() {
    return queue.size() > MANY;
  }
}
