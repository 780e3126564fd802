package dev.ozz.core.triage;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.vm.JobResult;
import java.util.function.BooleanSupplier;

/** Counts the tests of a search on one guest, and queues its failures for later. */
public final class QueueingListener implements PairSearch.Listener {
  private final TriageQueue triage;
  private final JobRunner runner;
  private final BooleanSupplier over;
  private long tests;
  private long effective;

  public QueueingListener(TriageQueue triage, JobRunner runner, BooleanSupplier over) {
    this.triage = triage;
    this.runner = runner;
    this.over = over;
  }

  @Override
  public long tests() {
    return tests;
  }

  /** The tests in which a load missed a store. */
  public long effective() {
    return effective;
  }

  @Override
  public void tested(CallPair pair, Hint hint, JobResult result) {
    tests++;
    effective += result.test().effective() ? 1 : 0;
  }

  @Override
  public void failed(Failure failure) {
    triage.add(failure, runner);
  }

  @Override
  public boolean isOver() {
    return over.getAsBoolean();
  }
}
