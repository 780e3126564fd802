package dev.ozz.core.triage;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.trial.CallPair;
import dev.ozz.syzlang.program.Program;
import org.jspecify.annotations.Nullable;

/**
 * A crash that has no verdict yet.
 *
 * @param scenario null if the program ran in order
 * @param hint null if nothing was to be reordered
 * @param tests how many reorder tests had run by then
 */
public record Incident(
    Crash crash, Program program, @Nullable Scenario scenario, @Nullable Hint hint, long tests) {

  public static Incident inOrder(Crash crash, Program program, long tests) {
    return new Incident(crash, program, null, null, tests);
  }

  public static Incident interleaved(Crash crash, Scenario scenario, long tests) {
    return new Incident(crash, scenario.program(), scenario, null, tests);
  }

  public static Incident reordered(
      Crash crash, Program program, CallPair pair, Hint hint, long tests) {
    return new Incident(crash, program, new Scenario(program, pair, hint.plan()), hint, tests);
  }

  public Incident firstSeenAt(long count) {
    return new Incident(crash, program, scenario, hint, count);
  }

  /**
   * Equal for incidents that would get the same verdict. It holds the hint's barrier, so that a
   * title known as a race cannot mask a missing barrier that crashes the same way.
   */
  public String cause() {
    if (hint != null) {
      return crash.signature() + " at " + hint.pivot().site();
    }
    return crash.signature() + (scenario == null ? " alone" : " in turn");
  }
}
