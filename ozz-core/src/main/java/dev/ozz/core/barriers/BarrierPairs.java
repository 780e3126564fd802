package dev.ozz.core.barriers;

import dev.ozz.core.pair.CallPair;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/**
 * The pairs of calls that may show a barrier to be needed. Each barrier gets the same time, or
 * those in code that every call runs would take it all.
 */
final class BarrierPairs {
  /** How many pairs may queue for one barrier and one way in which two calls talk. */
  private static final int MAX_OFFERS = 2;

  private static final Comparator<Lead> CHEAPEST =
      Comparator.comparing((Lead lead) -> lead.pair().passesResources())
          .thenComparingInt(Lead::events);

  private final Map<Barrier, Line> lines = new LinkedHashMap<>();
  private final Set<Lead> waiting = new HashSet<>();

  /** {@code events} is how many the two calls have. */
  record Lead(Program program, CallPair pair, int events) {}

  /** A lead, and the barrier whose turn it is. */
  record Turn(Barrier barrier, Lead lead) {}

  private static final class Line {
    private final Long2IntOpenHashMap offers = new Long2IntOpenHashMap();
    private final Queue<Lead> queue = new PriorityQueue<>(CHEAPEST);
    private Duration spent = Duration.ZERO;

    boolean takes(long key) {
      return offers.get(key) < MAX_OFFERS && offers.addTo(key, 1) < MAX_OFFERS;
    }
  }

  synchronized void offer(Lead lead, Set<Barrier> barriers, LongSet communication) {
    for (Barrier barrier : barriers) {
      Line line = lineOf(barrier);
      if (communication.longStream().filter(line::takes).count() > 0) {
        line.queue.add(lead);
        waiting.add(lead);
      }
    }
  }

  /** A lead is handed out once, whichever barriers it waits for. */
  synchronized Optional<Turn> next() {
    while (true) {
      Optional<Barrier> behind =
          lines.keySet().stream()
              .filter(barrier -> !lineOf(barrier).queue.isEmpty())
              .min(Comparator.comparing(barrier -> lineOf(barrier).spent));
      if (behind.isEmpty()) {
        waiting.clear();
        return Optional.empty();
      }
      Lead lead = lineOf(behind.get()).queue.remove();
      if (behind.get().status() != Barrier.Status.NEEDED && waiting.remove(lead)) {
        return Optional.of(new Turn(behind.get(), lead));
      }
    }
  }

  synchronized void charge(Barrier barrier, Duration time) {
    lineOf(barrier).spent = lineOf(barrier).spent.plus(time);
  }

  synchronized int size() {
    return waiting.size();
  }

  private Line lineOf(Barrier barrier) {
    return lines.computeIfAbsent(barrier, unused -> new Line());
  }
}
