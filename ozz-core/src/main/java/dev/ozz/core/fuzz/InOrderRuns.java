package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Trace;
import dev.ozz.core.triage.Incident;
import dev.ozz.core.trial.Bench;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs whole programs in order on one guest, counts them, and reports their crashes. */
final class InOrderRuns {
  private final Shared shared;
  private final Bench bench;

  /** A program that the guest survived. */
  record Run(Program program, Executable executable, JobResult result) {
    IntList edges(int call) {
      return result.calls().get(call).edges();
    }

    Trace trace(int call) {
      return new Trace(result.calls().get(call).events());
    }
  }

  InOrderRuns(Shared shared, Bench bench) {
    this.shared = shared;
    this.bench = bench;
  }

  Optional<Run> run(Program program, Job.Option... options) {
    return runAll(List.of(program), options).stream().findFirst();
  }

  List<Run> runAll(List<Program> programs, Job.Option... options) {
    List<Job> jobs =
        programs.stream().map(one -> Job.sequential(Lowering.lower(one), options)).toList();
    List<Run> runs = new ArrayList<>();
    int next = 0;
    while (next < jobs.size()) {
      for (JobResult result : bench.runSome(jobs.subList(next, jobs.size()))) {
        shared.counters().programs.incrementAndGet();
        Program program = programs.get(next);
        if (result.survived()) {
          runs.add(new Run(program, jobs.get(next).program(), result));
        } else {
          long tests = shared.counters().reorderTests.get();
          shared.court().hear(Incident.inOrder(bench.crashOf(result), program, tests), bench);
        }
        next++;
      }
    }
    return runs;
  }
}
