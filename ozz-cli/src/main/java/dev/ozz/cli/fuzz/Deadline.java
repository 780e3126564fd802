package dev.ozz.cli.fuzz;

import dev.ozz.core.base.OzzException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A limit on the whole command, counted from its start. */
final class Deadline {
  private final Optional<Duration> limit;
  private final long start = System.nanoTime();

  Deadline(@Nullable Duration limit) {
    this.limit = Optional.ofNullable(limit);
  }

  Optional<Duration> left() {
    return limit.map(whole -> whole.minusNanos(System.nanoTime() - start));
  }

  /** Runs a build, and interrupts it if the deadline passes first. */
  <T> T build(Supplier<T> build) {
    if (limit.isEmpty()) {
      return build.get();
    }
    ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    Future<?> alarm =
        clock.schedule(
            Thread.currentThread()::interrupt,
            left().orElseThrow().toNanos(),
            TimeUnit.NANOSECONDS);
    try {
      return build.get();
    } catch (RuntimeException e) {
      if (!left().orElseThrow().isNegative()) {
        throw e;
      }
      Thread.interrupted();
      throw OzzException.environment(
          "--deadline passed before the kernel was built, so nothing was tested."
              + " Allow more time, or build ahead with `ozz kernel build`.",
          e);
    } finally {
      alarm.cancel(false);
      clock.shutdownNow();
    }
  }
}
