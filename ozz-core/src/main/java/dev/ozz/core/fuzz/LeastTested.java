package dev.ozz.core.fuzz;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Pairs that may have been tested before. Groups take turns, the least tested first, and each
 * offers the pair whose state has been tested least. So novelty orders the work, and never ends it.
 */
final class LeastTested<T> {
  private static final int MAX_GROUPS = 1024;

  private final VisitCounts visits = new VisitCounts();
  private final Map<Long, Offer<T>> byGroup = new HashMap<>();
  private final BoundedQueue<Turn> turns =
      new BoundedQueue<>(
          Comparator.comparingInt(Turn::visits).thenComparingInt(Turn::cost), MAX_GROUPS);

  private record Turn(long group, int visits, int cost) {}

  private record Offer<T>(T item, long state, int cost) {}

  /**
   * Keeps a pair if it is the best of its group.
   *
   * @param group names what the calls share
   * @param state names the paths that they took, and what their stores changed
   * @param cost the lower wins among equals
   */
  synchronized void offer(long group, long state, int cost, Supplier<T> item) {
    long key = HashCommon.mix(group) + state;
    Offer<T> waiting = byGroup.get(group);
    if (waiting == null) {
      Optional<Turn> dropped = turns.add(new Turn(group, visits.of(group), cost));
      dropped.ifPresent(turn -> byGroup.remove(turn.group()));
      if (dropped.filter(turn -> turn.group() == group).isPresent()) {
        return;
      }
    } else if (visits.of(key) > visits.of(waiting.state())
        || (visits.of(key) == visits.of(waiting.state()) && cost >= waiting.cost())) {
      return;
    }
    byGroup.put(group, new Offer<>(item.get(), key, cost));
  }

  /** Whether a group waits that has never had a turn, and costs less than this. */
  synchronized boolean hasUntested(int below) {
    return turns.peek().filter(turn -> turn.visits() == 0 && turn.cost() < below).isPresent();
  }

  synchronized Optional<T> next() {
    return turns
        .poll()
        .map(
            turn -> {
              Offer<T> offer = requireNonNull(byGroup.remove(turn.group()));
              visits.add(turn.group());
              visits.add(offer.state());
              return offer.item();
            });
  }

  /** Names a set of sites or communications as a group. */
  static long groupOf(LongSet keys) {
    return keys.longStream().map(HashCommon::mix).sum();
  }
}
