package dev.ozz.core.triage;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Guests;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The programs that one guest has run since it was clean. Without snapshots they leave state in the
 * kernel, and a crash may need it.
 */
public final class ProgramHistory {
  /** For a guest that starts every job from a snapshot. */
  public static final ProgramHistory NONE = new ProgramHistory(null);

  private static final int MAX_REMEMBERED = 1024;
  private static final int MAX_EARLIER_PROGRAMS = 3;

  private final @Nullable Descriptions descriptions;
  private final Deque<Program> programs = new ArrayDeque<>();

  private ProgramHistory(@Nullable Descriptions descriptions) {
    this.descriptions = descriptions;
  }

  public static ProgramHistory of(Guests guests, Descriptions descriptions) {
    return guests.scheduler().equals("guest") ? new ProgramHistory(descriptions) : NONE;
  }

  public void ran(Program program) {
    if (descriptions != null) {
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

  ProgramHistory copy() {
    ProgramHistory copy = new ProgramHistory(descriptions);
    copy.programs.addAll(programs);
    return copy;
  }

  /** The failure with the earlier programs that it needs joined on in front, if there are any. */
  Optional<Failure> traceBack(Failure failure, JobRunner runner) {
    if (descriptions == null || failure.program().parsed().isEmpty()) {
      return Optional.empty();
    }
    ProgramParser parser = new ProgramParser(descriptions, ProgramParser.Mode.LENIENT);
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
      if (needed < 0
          || earlier.get(needed).size() + joined.program().callNames().size() > Program.MAX_CALLS) {
        break;
      }
      // Two mutants of one parent share its variables, which a fresh parse tells apart.
      joined = after(parser.parse("corpus", earlier.get(needed).text()).program(), joined, runner);
      if (!runner.replay(joined.job(), 1, same).isEmpty()) {
        return Optional.of(joined);
      }
      earlier = earlier.subList(0, needed);
    }
    return Optional.empty();
  }

  /** The same crash in a program that makes the calls of {@code earlier} first. */
  private static Failure after(Program earlier, Failure failure, JobRunner runner) {
    Program own = failure.program().parsed().orElseThrow();
    TestProgram joined =
        TestProgram.of(
            Program.of(Stream.concat(earlier.calls().stream(), own.calls().stream()).toList()));
    Scenario scenario = failure.scenario();
    if (scenario == null) {
      return Failure.inOrder(failure.crash(), joined, failure.tests());
    }
    List<Integer> places =
        scenario.pair().ownCalls().stream().map(call -> call + earlier.size()).toList();
    CallPair pair = scenario.pair().in(joined, places, runner);
    return Failure.of(failure.crash(), new Scenario(pair, scenario.plan()), failure.tests());
  }
}
