package dev.ozz.core.barriers;

import dev.ozz.core.trial.CallPair;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/** The pairs of calls that may show a barrier to be needed, those with most news first. */
final class Leads {
  /** How many pairs may queue for one barrier and one way in which two calls talk. */
  private static final int MAX_OFFERS = 2;

  private final Long2IntOpenHashMap offers = new Long2IntOpenHashMap();
  private final Queue<Lead> queue =
      new PriorityQueue<>(
          Comparator.comparing((Lead lead) -> -lead.news())
              .thenComparingInt(lead -> lead.program().size()));

  record Lead(Program program, CallPair pair, int news) {}

  synchronized void offer(
      Program program, CallPair pair, Set<Barrier> barriers, LongSet communication) {
    int news = 0;
    for (Barrier barrier : barriers) {
      long salt = HashCommon.mix((long) barrier.name().hashCode());
      news += (int) communication.longStream().filter(key -> isOpen(salt + key)).count();
    }
    if (news > 0) {
      queue.add(new Lead(program, pair, news));
    }
  }

  synchronized Optional<Lead> next() {
    return Optional.ofNullable(queue.poll());
  }

  synchronized int size() {
    return queue.size();
  }

  private boolean isOpen(long key) {
    return offers.get(key) < MAX_OFFERS && offers.addTo(key, 1) < MAX_OFFERS;
  }
}
