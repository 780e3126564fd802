package dev.ozz.core.reproduce;

import dev.ozz.core.search.Focus;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * How far {@code ozz reproduce} searches.
 *
 * @param time counted from the guest's first result; failures seen by then still get their verdict
 * @param all whether to go on after the first finding
 */
public record SearchLimits(Focus focus, Optional<Duration> time, boolean all) {
  public static final SearchLimits NONE =
      new SearchLimits(Focus.EVERYWHERE, Optional.empty(), false);

  /** Starts the clock, and says from then on whether time is up. */
  BooleanSupplier startClock() {
    long start = System.nanoTime();
    return () -> time.filter(limit -> System.nanoTime() - start >= limit.toNanos()).isPresent();
  }
}
