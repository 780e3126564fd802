package dev.ozz.core.fuzz;

import dev.ozz.core.hint.PairFilter;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.pair.CallPair;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Pairs of a call that sleeps and the call after it. They are tested even if their reorderings have
 * run before, since the same reordering does no harm while nobody waits.
 */
final class WakeUpPairs {
  private static final int MAX_OFFERS = 3;

  private final AttemptTracker communications = new AttemptTracker(MAX_OFFERS);
  private final NewestFirst<CallPair> waiting = new NewestFirst<>();

  /** The traces are those of the pair's calls in a sequential run. */
  void offer(Supplier<CallPair> pair, Trace sleeper, Trace next) {
    if (PairFilter.isLong(sleeper, next)) {
      return;
    }
    LongSet news = communications.open(sleeper.communicationWith(next));
    if (!news.isEmpty()) {
      communications.attempt(news);
      add(pair.get());
    }
  }

  synchronized Optional<CallPair> next() {
    return waiting.poll();
  }

  private synchronized void add(CallPair pair) {
    waiting.add(pair);
  }
}
