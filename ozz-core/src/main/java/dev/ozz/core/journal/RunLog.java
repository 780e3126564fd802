package dev.ozz.core.journal;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code ozz fuzz}. This record is {@code runs/ID.json}.
 *
 * @param started in milliseconds since 1970
 * @param finished false while it runs, and for ever if it was killed
 */
public record RunLog(
    int format, long started, boolean finished, Setup setup, List<Sample> samples) {
  private static final Duration SILENCE = Duration.ofMinutes(1);

  /**
   * What the run fuzzed, and on what.
   *
   * @param changes the flags that make the kernel differ from its source tree
   * @param build equal for runs on the same code; null if the log does not say
   */
  public record Setup(
      String version,
      String preset,
      List<String> changes,
      String scheduler,
      String accel,
      int guests,
      @Nullable String build) {
    /** Equal for runs on the same kernel. */
    public List<Object> kernel() {
      return List.of(version, preset, changes, Objects.toString(build, ""));
    }
  }

  public RunLog {
    samples = List.copyOf(samples);
    if (samples.isEmpty()) {
      throw new IllegalArgumentException("a run needs a sample");
    }
  }

  public Sample last() {
    return samples.get(samples.size() - 1);
  }

  /** When the last sample was taken, in milliseconds since 1970. */
  public long updated() {
    return started + last().millis();
  }

  public boolean isLive(Instant now) {
    return !finished && now.toEpochMilli() - updated() < SILENCE.toMillis();
  }
}
