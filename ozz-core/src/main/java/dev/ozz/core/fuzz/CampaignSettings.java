package dev.ozz.core.fuzz;

import dev.ozz.core.patch.PatchScope;
import dev.ozz.core.programs.Seed;
import dev.ozz.core.search.Focus;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Syscall;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a campaign is to do.
 *
 * @param frozen the calls whose arguments are never mutated
 * @param patches those whose lines are to be tested
 * @param time how long to look for crashes; those seen by then are still judged
 * @param deadline when to stop whatever is going on, counted from the campaign's start
 */
public record CampaignSettings(
    CallSelection calls,
    List<Seed> seeds,
    Set<Syscall> frozen,
    Focus focus,
    List<PatchScope> patches,
    long randomSeed,
    Optional<Duration> time,
    Optional<Duration> deadline,
    Set<Flag> flags) {

  /** What can be turned on. */
  public enum Flag {
    /** Start from what the work directory holds. */
    RESUME,
    /** Run reorderings again that the work directory lists as exercised. */
    RETEST,
    /** Mutate the corpus. Without it, every program is made from nothing. */
    GUIDED,
    /** Also report wrong results and lost wake-ups. */
    SILENT_BUGS,
    /** Only {@code --module} made the focus, so seeds are searched beyond it too. */
    IMPLIED_FOCUS,
    STOP_ON_FINDING
  }

  boolean has(Flag flag) {
    return flags.contains(flag);
  }
}
