package dev.ozz.core.search;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.oracle.Outcomes;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.program.Program;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs hints of one pair in order, and turns what goes wrong into incidents. */
public final class HintRun {
  private final Program program;
  private final CallPair pair;
  private final JobRunner runner;
  private final boolean silentBugs;
  private @Nullable Outcomes outcomes;

  /** Follows a run. */
  public interface Listener {
    /** Counts a test, and returns how many there have been. */
    long tested(Hint hint, JobResult result);

    /** Returns whether to go on with the other hints. */
    boolean failed(Failure failure);
  }

  public HintRun(Program program, CallPair pair, JobRunner runner, boolean silentBugs) {
    this.program = program;
    this.pair = pair;
    this.runner = runner;
    this.silentBugs = silentBugs;
  }

  public void run(List<Hint> hints, Listener listener) {
    List<Job> jobs = new PairHints(pair, hints).jobs();
    int next = 0;
    while (next < jobs.size()) {
      for (JobResult result : runner.runSome(jobs.subList(next, jobs.size()))) {
        Hint hint = hints.get(next++);
        Optional<Failure> failure = incidentIn(result, hint, listener.tested(hint, result));
        if (failure.isPresent() && !listener.failed(failure.get())) {
          return;
        }
      }
    }
  }

  private Optional<Failure> incidentIn(JobResult result, Hint hint, long tests) {
    Scenario scenario = new Scenario(program, pair, hint.plan());
    if (!result.survived()) {
      return Optional.of(new Failure(runner.crashOf(result), program, scenario, hint, null, tests));
    }
    if (!silentBugs || !result.test().effective()) {
      return Optional.empty();
    }
    if (outcomes == null) {
      outcomes = Outcomes.of(pair, runner);
    }
    return outcomes
        .suspect(result)
        .map(
            bug -> {
              Crash crash = Outcomes.asCrash(bug, program.calls().get(bug.call()).syscall().name());
              return new Failure(crash, program, scenario, hint, bug, tests);
            });
  }
}
