package dev.ozz.core.litmus;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.model.Plan;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a test as a campaign runs a pair of calls: it profiles the threads, and runs their hints.
 */
final class HintExplorer implements PairSearch.Listener {
  private final PlanRunner planRunner;
  private final List<Run> runs = new ArrayList<>();

  private HintExplorer(PlanRunner planRunner) {
    this.planRunner = planRunner;
  }

  static Exploration explore(PlanRunner planRunner, int mostRuns) {
    HintExplorer explorer = new HintExplorer(planRunner);
    // A profile has no final state, so the two orders run once more.
    explorer.runs.addAll(
        planRunner.run(Stream.of(0, 1).limit(mostRuns).map(Plan::inTurn).toList()));
    PairSearch search =
        new PairSearch(planRunner.jobRunner(), false, explorer, Job.Option.KEEP_PROCESS);
    List<Hint> hints =
        Hints.rank(search.profile(planRunner.pair())).stream()
            .filter(hint -> !hint.futile())
            .toList();
    search.test(planRunner.pair(), hints.stream().limit(mostRuns - explorer.runs.size()).toList());
    return Exploration.of(explorer.runs, explorer.runs.size() == hints.size() + Layout.THREADS);
  }

  @Override
  public long tests() {
    return runs.size();
  }

  @Override
  public void tested(CallPair pair, Hint hint, JobResult result) {
    runs.add(planRunner.read(result));
  }

  @Override
  public void failed(Failure failure) {
    throw new Unsupported("it crashed the guest");
  }
}
