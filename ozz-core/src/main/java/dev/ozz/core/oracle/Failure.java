package dev.ozz.core.oracle;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.Harm;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.vm.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run that went wrong, and has no verdict yet.
 *
 * @param scenario null if the program ran in order
 * @param silent null if the kernel crashed; else {@code crash} only puts this into words
 * @param tests how many reorder tests had run by then
 * @param dropped the barriers that this run lacked, besides those that every run lacks
 */
public record Failure(
    Crash crash,
    TestProgram program,
    @Nullable Scenario scenario,
    @Nullable SilentBug silent,
    long tests,
    List<String> dropped) {
  public static Failure inOrder(Crash crash, TestProgram program, long tests) {
    return new Failure(crash, program, null, null, tests, List.of());
  }

  public static Failure of(Crash crash, Scenario scenario, long tests) {
    return new Failure(crash, scenario.program(), scenario, null, tests, List.of());
  }

  public static Failure of(Anomaly anomaly, Scenario scenario, long tests) {
    return new Failure(
        anomaly.asReport(), scenario.program(), scenario, anomaly.bug(), tests, List.of());
  }

  public Harm harm() {
    return Harm.of(silent);
  }

  public Failure firstSeenAt(long count) {
    return new Failure(crash, program, scenario, silent, count, dropped);
  }

  public Failure dropping(List<String> barriers) {
    return new Failure(crash, program, scenario, silent, tests, barriers);
  }

  /** The job that failed. */
  public Job job() {
    return scenario == null ? Job.sequential(program.executable()) : scenario.job();
  }

  public boolean reorders() {
    return scenario != null && scenario.reorders();
  }

  /**
   * Equal for failures that are likely to get the same verdict. It holds what was reordered, so
   * that one bug cannot hide another that crashes in the same way.
   */
  public String cause() {
    String how;
    if (scenario == null) {
      how = "alone";
    } else {
      how = scenario.reorders() ? Long.toHexString(scenario.plan().siteKey()) : "interleaved";
    }
    return crash.title() + " " + how + " " + dropped;
  }
}
