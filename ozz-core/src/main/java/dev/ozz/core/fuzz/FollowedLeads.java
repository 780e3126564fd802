package dev.ozz.core.fuzz;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Where a campaign has spent its time, and so what one more try is worth. Most of what two calls
 * share is the allocator's and the like, which soon loses its worth, and leaves the code that only
 * these calls reach.
 */
final class FollowedLeads {
  private final VisitCounts visits = new VisitCounts();

  void add(Lead lead) {
    addAll(List.of(lead));
  }

  /** One try that follows them all. */
  void addAll(List<Lead> leads) {
    leads.stream()
        .flatMapToLong(lead -> LongStream.of(lead.place(), lead.function()))
        .distinct()
        .forEach(visits::add);
  }

  double worthOf(Lead lead) {
    return worthOf(lead, visits.of(lead.place()), visits.of(lead.function()));
  }

  /** That of the best, or 0. */
  double worthOf(List<Lead> leads) {
    return leads.stream().mapToDouble(this::worthOf).max().orElse(0);
  }

  /**
   * The indexes of the leads to follow now, best first. Each is rated as if those before it had
   * been followed. The best is always among them, and the others are worth at least {@code bar}.
   */
  List<Integer> choose(List<Lead> leads, double bar, int most) {
    Long2IntOpenHashMap planned = new Long2IntOpenHashMap();
    ToDoubleFunction<Integer> worth =
        index -> {
          Lead lead = leads.get(index);
          return worthOf(
              lead,
              visits.of(lead.place()) + planned.get(lead.place()),
              visits.of(lead.function()) + planned.get(lead.function()));
        };
    List<Integer> waiting = new ArrayList<>(IntStream.range(0, leads.size()).boxed().toList());
    List<Integer> chosen = new ArrayList<>();
    while (!waiting.isEmpty() && chosen.size() < most) {
      Integer best = Collections.max(waiting, Comparator.comparingDouble(worth));
      if (!chosen.isEmpty() && worth.applyAsDouble(best) < bar) {
        break;
      }
      waiting.remove(best);
      chosen.add(best);
      planned.addTo(leads.get(best).place(), 1);
      planned.addTo(leads.get(best).function(), 1);
    }
    return chosen;
  }

  private static double worthOf(Lead lead, int atPlace, int inFunction) {
    return lead.odds() / ((1.0 + atPlace) * (1.0 + atPlace) * Math.sqrt(1.0 + inFunction));
  }
}
