package dev.ozz.core.barriers;

import dev.ozz.core.pair.CallPair;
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

  private static final Comparator<Entry> CHEAPEST =
      Comparator.comparing((Entry entry) -> entry.pair().passesResources())
          .thenComparingInt(Entry::events);

  private final Map<Barrier, Waiting> byBarrier = new LinkedHashMap<>();
  private final Set<Entry> waiting = new HashSet<>();

  /** {@code events} is how many the two calls have. */
  record Entry(CallPair pair, int events) {}

  /** A pair, and the barrier whose turn it is. */
  record Turn(Barrier barrier, Entry entry) {}

  private static final class Waiting {
    private final Long2IntOpenHashMap offers = new Long2IntOpenHashMap();
    private final Queue<Entry> queue = new PriorityQueue<>(CHEAPEST);
    private Duration spent = Duration.ZERO;

    boolean takes(long key) {
      return offers.get(key) < MAX_OFFERS && offers.addTo(key, 1) < MAX_OFFERS;
    }
  }

  synchronized void offer(Entry entry, Set<Barrier> barriers, LongSet communication) {
    for (Barrier barrier : barriers) {
      Waiting own = waitingFor(barrier);
      if (communication.longStream().filter(own::takes).count() > 0) {
        own.queue.add(entry);
        waiting.add(entry);
      }
    }
  }

  /** A pair is handed out once, whichever barriers it waits for. */
  synchronized Optional<Turn> next() {
    while (true) {
      Optional<Barrier> behind =
          byBarrier.keySet().stream()
              .filter(barrier -> !waitingFor(barrier).queue.isEmpty())
              .min(Comparator.comparing(barrier -> waitingFor(barrier).spent));
      if (behind.isEmpty()) {
        waiting.clear();
        return Optional.empty();
      }
      Entry entry = waitingFor(behind.get()).queue.remove();
      if (!behind.get().isDecided() && waiting.remove(entry)) {
        return Optional.of(new Turn(behind.get(), entry));
      }
    }
  }

  synchronized void charge(Barrier barrier, Duration time) {
    waitingFor(barrier).spent = waitingFor(barrier).spent.plus(time);
  }

  synchronized int size() {
    return waiting.size();
  }

  private Waiting waitingFor(Barrier barrier) {
    return byBarrier.computeIfAbsent(barrier, unused -> new Waiting());
  }
}
