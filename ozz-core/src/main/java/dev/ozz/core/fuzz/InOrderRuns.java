package dev.ozz.core.fuzz;

import static java.util.Objects.requireNonNull;

import dev.ozz.core.pair.ProfiledRun;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.Sampler;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.type.Syscall;
import it.unimi.dsi.fastutil.ints.IntList;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/** Runs whole programs in order on one guest, counts them, and reports their crashes. */
final class InOrderRuns {
  private final JobRunner runner;
  private final GuestListener listener;
  private final CoverageGains gains;
  private final TypicalTime typical = new TypicalTime();

  /**
   * A program that the guest survived.
   *
   * @param cost see {@link TypicalTime#costOf}. The runs of one batch share theirs.
   * @param hurried whether it ran with {@link Job.Option#HURRIED}
   */
  record Run(
      Program program, Executable executable, JobResult result, double cost, boolean hurried) {
    IntList edges(int call) {
      return result.edgesCausedBy(call);
    }

    /** The teardown counts as part of the last call. */
    Syscall syscall(int call) {
      return program.calls().get(Math.min(call, program.size() - 1)).syscall();
    }

    ProfiledRun profiled() {
      return new ProfiledRun(new TestProgram.Parsed(program, executable), result);
    }
  }

  InOrderRuns(JobRunner runner, GuestListener listener, CoverageGains gains) {
    this.runner = runner;
    this.listener = listener;
    this.gains = gains;
  }

  Optional<Run> run(Program program, Job.Option... options) {
    return runAll(List.of(program), options).stream().findFirst();
  }

  /** Waiting for timers and grace periods doubles the cost, so most runs for edges are hurried. */
  static Job.Option[] forEdges(boolean hurried) {
    return hurried
        ? new Job.Option[] {Job.Option.COVERAGE, Job.Option.HURRIED}
        : new Job.Option[] {Job.Option.COVERAGE};
  }

  /** Now and then a bred program outgrows the executor. It is left out. */
  List<Run> runAll(List<Program> programs, Job.Option... options) {
    List<Job> jobs = new ArrayList<>();
    IdentityHashMap<Executable, Program> sources = new IdentityHashMap<>();
    for (Program program : programs) {
      Executable executable = Lowering.lower(program);
      if (Job.fits(executable)) {
        jobs.add(Job.sequential(executable, options));
        sources.put(executable, program);
      }
    }
    Sampler sampler =
        (job, call, interval) -> blame(requireNonNull(sources.get(job.program())), call, interval);
    List<Run> runs = new ArrayList<>();
    int next = 0;
    while (next < jobs.size()) {
      long began = System.nanoTime();
      List<JobResult> results = runner.runSome(jobs.subList(next, jobs.size()), sampler);
      double cost = typical.costOf((System.nanoTime() - began) / results.size());
      for (JobResult result : results) {
        Executable executable = jobs.get(next).program();
        Program program = requireNonNull(sources.get(executable));
        listener.ranInOrder(program, result);
        if (result.survived()) {
          runs.add(
              new Run(
                  program,
                  executable,
                  result,
                  cost,
                  List.of(options).contains(Job.Option.HURRIED)));
        }
        next++;
      }
    }
    return runs;
  }

  private void blame(Program program, int call, Duration interval) {
    List<Call> calls =
        call == Sampler.NO_CALL ? program.calls() : program.calls().subList(call, call + 1);
    for (Call one : calls) {
      gains.took(one.syscall(), interval.dividedBy(calls.size()));
    }
  }
}
