package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.triage.ProgramHistory;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.program.Program;
import java.util.function.BooleanSupplier;

/** Books what one guest of a campaign runs, and hands its failures to triage. */
final class GuestListener implements PairSearch.Listener {
  private final JobRunner runner;
  private final TriageQueue triage;
  private final ProgramHistory history;
  private final Counters counters;
  private final FocusMap focusMap;
  private final ExercisedReorderings exercised;
  private final BooleanSupplier over;
  private long newReorderings;
  private long triageNanos;

  GuestListener(
      JobRunner runner,
      TriageQueue triage,
      ProgramHistory history,
      Counters counters,
      FocusMap focusMap,
      ExercisedReorderings exercised,
      BooleanSupplier over) {
    this.runner = runner;
    this.triage = triage;
    this.history = history;
    this.counters = counters;
    this.focusMap = focusMap;
    this.exercised = exercised;
    this.over = over;
  }

  /** How many of this guest's tests have been the first to exercise a reordering. */
  long newReorderings() {
    return newReorderings;
  }

  /** The time that new crashes have taken from other work. */
  long triageNanos() {
    return triageNanos;
  }

  void ranInOrder(Program program, JobResult result) {
    counters.programs.incrementAndGet();
    if (result.survived()) {
      history.ran(program);
    } else {
      failed(Failure.inOrder(runner.crashOf(result), TestProgram.of(program), tests()));
    }
  }

  @Override
  public long tests() {
    return counters.reorderTests.get();
  }

  @Override
  public void profiled(CallPair pair, PairProfile profile) {
    Program program = pair.program().parsed().orElseThrow();
    for (int thread = 0; thread < 2; thread++) {
      int call = Math.min(pair.call(thread), program.size() - 1);
      focusMap.profiled(program.calls().get(call).syscall(), profile.of(thread));
    }
  }

  @Override
  public void tested(CallPair pair, Hint hint, JobResult result) {
    counters.countTest(hint, result.test());
    focusMap.tested(hint, result.test());
    if (result.survived() && exercised.record(hint, result.test())) {
      newReorderings++;
    }
  }

  @Override
  public boolean knows(Failure suspected) {
    return triage.isCovered(suspected);
  }

  @Override
  public void failed(Failure failure) {
    triage.add(failure, runner, history);
    if (failure.silent() == null) {
      history.forget();
    }
    long began = System.nanoTime();
    triage.judgeUrgent(runner);
    triageNanos += System.nanoTime() - began;
  }

  @Override
  public boolean isOver() {
    return over.getAsBoolean();
  }
}
