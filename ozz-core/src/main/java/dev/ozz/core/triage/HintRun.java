package dev.ozz.core.triage;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.trial.Bench;
import dev.ozz.core.trial.CallPair;
import dev.ozz.core.trial.PairHints;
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
  private final Bench bench;
  private final boolean silentBugs;
  private @Nullable Outcomes outcomes;

  /** Follows a run. */
  public interface Listener {
    /** Counts a test, and returns how many there have been. */
    long tested(Hint hint, JobResult result);

    /** Returns whether to go on with the other hints. */
    boolean failed(Incident incident);
  }

  public HintRun(Program program, CallPair pair, Bench bench, boolean silentBugs) {
    this.program = program;
    this.pair = pair;
    this.bench = bench;
    this.silentBugs = silentBugs;
  }

  public void run(List<Hint> hints, Listener listener) {
    List<Job> jobs = new PairHints(pair, hints).jobs();
    int next = 0;
    while (next < jobs.size()) {
      for (JobResult result : bench.runSome(jobs.subList(next, jobs.size()))) {
        Hint hint = hints.get(next++);
        Optional<Incident> incident = incidentIn(result, hint, listener.tested(hint, result));
        if (incident.isPresent() && !listener.failed(incident.get())) {
          return;
        }
      }
    }
  }

  private Optional<Incident> incidentIn(JobResult result, Hint hint, long tests) {
    Scenario scenario = new Scenario(program, pair, hint.plan());
    if (!result.survived()) {
      return Optional.of(new Incident(bench.crashOf(result), program, scenario, hint, null, tests));
    }
    if (!silentBugs || !result.test().effective()) {
      return Optional.empty();
    }
    if (outcomes == null) {
      outcomes = Outcomes.of(pair, bench);
    }
    return outcomes
        .suspect(result)
        .map(
            bug -> {
              Crash crash = Outcomes.asCrash(bug, program.calls().get(bug.call()).syscall().name());
              return new Incident(crash, program, scenario, hint, bug, tests);
            });
  }
}
