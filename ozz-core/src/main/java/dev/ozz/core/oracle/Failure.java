package dev.ozz.core.oracle;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A crash that has no verdict yet.
 *
 * @param scenario null if the program ran in order
 * @param hint null if nothing was to be reordered
 * @param silent null if the kernel crashed; else {@code crash} only puts this into words
 * @param tests how many reorder tests had run by then
 */
public record Failure(
    Crash crash,
    Program program,
    @Nullable Scenario scenario,
    @Nullable Hint hint,
    @Nullable SilentBug silent,
    long tests) {

  public static Failure inOrder(Crash crash, Program program, long tests) {
    return new Failure(crash, program, null, null, null, tests);
  }

  public static Failure interleaved(Crash crash, Scenario scenario, long tests) {
    return new Failure(crash, scenario.program(), scenario, null, null, tests);
  }

  public Failure firstSeenAt(long count) {
    return new Failure(crash, program, scenario, hint, silent, count);
  }

  /** The same crash in a program that makes the calls of {@code earlier} first. */
  public Failure after(Program earlier, JobRunner runner) {
    Program joined =
        Program.of(Stream.concat(earlier.calls().stream(), program.calls().stream()).toList());
    if (scenario == null) {
      return inOrder(crash, joined, tests);
    }
    int shift = earlier.size();
    CallPair old = scenario.pair();
    CallPair pair =
        CallPair.of(Lowering.lower(joined), old.first() + shift, old.second() + shift, runner)
            .moving(old.move());
    return new Failure(
        crash, joined, new Scenario(joined, pair, scenario.plan()), hint, null, tests);
  }

  /** The job that failed. */
  public Job job() {
    return scenario == null ? Job.sequential(Lowering.lower(program)) : scenario.job();
  }

  /**
   * Equal for incidents that would get the same verdict. It holds the hint's barrier, so that a
   * title known as a race cannot mask a missing barrier that crashes the same way.
   */
  public String cause() {
    if (hint != null) {
      return crash.title() + " at " + hint.pivot().site();
    }
    return crash.title() + (scenario == null ? " alone" : " in turn");
  }
}
