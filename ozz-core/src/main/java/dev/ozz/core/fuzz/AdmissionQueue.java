package dev.ozz.core.fuzz;

import static java.util.Objects.requireNonNull;

import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.type.Syscall;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Programs that wait to be minimised. Those near the focus come first, and then those with the most
 * new edges for their time, and for each program that their last call has already had admitted. A
 * few calls find new edges without end, and would otherwise keep the rest waiting.
 */
final class AdmissionQueue {
  /** Past this, admitting them comes before finding more. */
  private static final int MANY = 5000;

  /** This many edges of a call that fails count as one. */
  private static final int EDGES_OF_A_REFUSAL = 8;

  private static final Comparator<Discovery> RANK =
      Comparator.comparing(Discovery::nearFocus).thenComparingDouble(Discovery::gain);

  private final Map<Syscall, Queue<Discovery>> byCall = new LinkedHashMap<>();
  private final Map<Syscall, Integer> admitted = new HashMap<>();
  private int size;

  /**
   * A program, and the edges that its last call was the first to give twice.
   *
   * @param refused whether that call failed, and so has most likely changed nothing
   */
  record Discovery(
      Program program,
      IntSet edges,
      boolean refused,
      boolean nearFocus,
      double cost,
      boolean hurried) {
    /** What its edges count for. */
    int credit() {
      return refused ? 1 + edges.size() / EDGES_OF_A_REFUSAL : edges.size();
    }

    double gain() {
      return credit() / cost;
    }

    Syscall call() {
      return program.calls().get(program.size() - 1).syscall();
    }
  }

  static int edgesOf(List<Discovery> found) {
    return found.stream().mapToInt(one -> one.edges().size()).sum();
  }

  synchronized void addAll(List<Discovery> found) {
    found.forEach(
        one ->
            byCall
                .computeIfAbsent(one.call(), call -> new PriorityQueue<>(RANK.reversed()))
                .add(one));
    size += found.size();
  }

  synchronized Optional<Discovery> next() {
    Optional<Discovery> best =
        byCall.values().stream()
            .map(Queue::element)
            .max(Comparator.comparing(Discovery::nearFocus).thenComparingDouble(this::worth));
    best.map(Discovery::call).ifPresent(this::removeBestOf);
    return best;
  }

  synchronized boolean overflows() {
    return size > MANY;
  }

  private double worth(Discovery discovery) {
    return discovery.gain() / (1.0 + admitted.getOrDefault(discovery.call(), 0));
  }

  private void removeBestOf(Syscall call) {
    Queue<Discovery> waiting = requireNonNull(byCall.get(call));
    waiting.remove();
    if (waiting.isEmpty()) {
      byCall.remove(call);
    }
    admitted.merge(call, 1, Integer::sum);
    size--;
  }
}
