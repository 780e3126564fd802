package dev.ozz.core.triage;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Descriptions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The programs that one guest has run since it was clean. Without snapshots they leave state in the
 * kernel, and a crash may need it.
 */
public final class ProgramHistory {
  private static final int MAX_REMEMBERED = 1024;
  private static final int MAX_EARLIER_PROGRAMS = 3;

  private final ProgramParser parser;
  private final boolean stateSurvives;
  private final Deque<Program> programs = new ArrayDeque<>();

  public ProgramHistory(Descriptions descriptions, boolean stateSurvives) {
    this.parser = new ProgramParser(descriptions, ProgramParser.Mode.LENIENT);
    this.stateSurvives = stateSurvives;
  }

  public void ran(Program program) {
    if (stateSurvives) {
      programs.addLast(program);
      if (programs.size() > MAX_REMEMBERED) {
        programs.removeFirst();
      }
    }
  }

  /** A crash leaves the guest clean. */
  public void forget() {
    programs.clear();
  }

  /** The incident with the earlier programs that it needs joined on in front, if there are any. */
  Optional<Failure> traceBack(Failure failure, JobRunner runner) {
    Function<JobResult, Optional<Crash>> same =
        result -> runner.crashIn(result).filter(failure.crash()::isSameAs);
    List<Program> earlier = List.copyOf(programs);
    Failure joined = failure;
    for (int round = 0; round < MAX_EARLIER_PROGRAMS && !earlier.isEmpty(); round++) {
      // The failing job runs after each earlier program, so its first crash points at the last
      // needed.
      List<Job> jobs = new ArrayList<>();
      Job failing = joined.job();
      earlier.forEach(one -> jobs.addAll(List.of(Job.sequential(Lowering.lower(one)), failing)));
      runner.clean();
      int needed = runner.firstHit(jobs, same).map(hit -> hit.index() / 2).orElse(-1);
      if (needed < 0 || earlier.get(needed).size() + joined.program().size() > Program.MAX_CALLS) {
        break;
      }
      // Two mutants of one parent share its variables, which a fresh parse tells apart.
      joined = joined.after(parser.parse("corpus", earlier.get(needed).text()).program(), runner);
      if (!runner.replay(joined.job(), 1, same).isEmpty()) {
        return Optional.of(joined);
      }
      earlier = earlier.subList(0, needed);
    }
    return Optional.empty();
  }
}
