package dev.ozz.core.fuzz;

import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;

/** Programs that wait to be minimised, those near the focus and with most new edges first. */
final class AdmissionQueue {
  /** Past this, admitting them comes before finding more. */
  private static final int MANY = 5000;

  private final Queue<Discovery> queue =
      new PriorityQueue<>(
          Comparator.comparing((Discovery one) -> !one.nearFocus())
              .thenComparingInt(one -> -one.edges().size()));

  /** A program, and the edges that its last call was the first to give twice. */
  record Discovery(Program program, IntSet edges, boolean nearFocus, boolean slow) {}

  static int edgesOf(List<Discovery> found) {
    return found.stream().mapToInt(one -> one.edges().size()).sum();
  }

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
