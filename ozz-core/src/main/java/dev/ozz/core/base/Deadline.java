package dev.ozz.core.base;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A limit on the whole command, counted from the launcher's start. */
public final class Deadline {
  /** Kept for stopping the guests and writing the reports, or a tenth of the limit if less. */
  private static final Duration WIND_DOWN = Duration.ofSeconds(10);

  private static final String MISSED =
      "--deadline passed before the kernel was built, so nothing was tested."
          + " Allow more time, or build ahead with `ozz kernel build`.";

  private final Optional<Duration> limit;
  private final long start =
      System.nanoTime() - TimeUnit.SECONDS.toNanos(Long.getLong("ozz.launch.seconds", 0));

  public Deadline(@Nullable Duration limit) {
    this.limit =
        Optional.ofNullable(limit)
            .map(whole -> whole.minus(Collections.min(List.of(WIND_DOWN, whole.dividedBy(10)))));
  }

  public Optional<Duration> left() {
    return limit.map(whole -> whole.minusNanos(System.nanoTime() - start));
  }

  /** Runs a build, and interrupts it if the deadline passes first. */
  public <T> T build(Supplier<T> build) {
    if (limit.isEmpty()) {
      return build.get();
    }
    Alarm alarm = new Alarm();
    CompletableFuture.delayedExecutor(left().orElseThrow().toNanos(), TimeUnit.NANOSECONDS)
        .execute(alarm::ring);
    T built;
    try {
      built = build.get();
    } catch (RuntimeException e) {
      throw alarm.stop() ? OzzException.environment(MISSED, e) : e;
    }
    if (alarm.stop()) {
      throw OzzException.environment(MISSED);
    }
    return built;
  }

  /** An interrupt that came after the build would pass for Ctrl-C. */
  private static final class Alarm {
    private final Thread builder = Thread.currentThread();
    private boolean stopped;
    private boolean rang;

    synchronized void ring() {
      if (!stopped) {
        rang = true;
        builder.interrupt();
      }
    }

    /** Says whether it rang, and takes its interrupt back. */
    synchronized boolean stop() {
      stopped = true;
      if (rang) {
        Thread.interrupted();
      }
      return rang;
    }
  }
}
