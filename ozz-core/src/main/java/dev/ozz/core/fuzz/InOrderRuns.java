package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Trace;
import dev.ozz.core.triage.Incident;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.type.Syscall;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs whole programs in order on one guest, counts them, and reports their crashes. */
final class InOrderRuns {
  private final Station station;

  /** A program that the guest survived. */
  record Run(Program program, Executable executable, JobResult result) {
    IntList edges(int call) {
      return result.calls().get(call).edges();
    }

    Syscall syscall(int call) {
      return program.calls().get(call).syscall();
    }

    Trace trace(int call) {
      return new Trace(result.calls().get(call).events());
    }
  }

  InOrderRuns(Station station) {
    this.station = station;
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
      for (JobResult result : station.bench().runSome(jobs.subList(next, jobs.size()))) {
        station.shared().counters().programs.incrementAndGet();
        Program program = programs.get(next);
        if (result.survived()) {
          station.past().ran(program);
          runs.add(new Run(program, jobs.get(next).program(), result));
        } else {
          station.report(
              Incident.inOrder(station.bench().crashOf(result), program, station.tests()));
        }
        next++;
      }
    }
    return runs;
  }
}
