package dev.ozz.core.fuzz;

import dev.ozz.syzlang.select.CallSelection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a campaign is to do.
 *
 * @param time how long to look for crashes; the triage of the last may take longer
 * @param deadline when to stop whatever is going on, counted from the campaign's start
 */
public record Settings(
    CallSelection calls,
    List<Seed> seeds,
    Focus focus,
    long randomSeed,
    Optional<Duration> time,
    Optional<Duration> deadline,
    Set<Flag> flags) {

  /** What can be turned on. */
  public enum Flag {
    /** Start from what the work directory holds. */
    RESUME,
    /** Mutate the corpus. Without it, every program is made from nothing. */
    GUIDED,
    /** Also report wrong results and lost wake-ups. */
    SILENT_BUGS,
    STOP_ON_FINDING
  }

  boolean has(Flag flag) {
    return flags.contains(flag);
  }
}
