package dev.ozz.core.bench;

import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.LocalSites;
import dev.ozz.core.hint.Moves;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Shortlist;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.trial.Bench;
import dev.ozz.core.trial.CallPair;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import java.util.List;

/** One pass over a corpus: each program is profiled, and its hints are worked out and run once. */
record Pass(int tests, int effective, double seconds) {
  static Pass over(List<Program> corpus, Bench bench, Job.Option... options) {
    long began = System.nanoTime();
    List<Executable> programs =
        corpus.stream().filter(program -> program.size() > 1).map(Lowering::lower).toList();
    List<JobResult> inOrder =
        bench.runAll(
            programs.stream().map(one -> Job.sequential(one, Job.Option.PROFILE)).toList());
    LocalSites local = new LocalSites();
    Shortlist shortlist = new Shortlist();
    int tests = 0;
    int effective = 0;
    for (int i = 0; i < programs.size(); i++) {
      List<Trace> traces =
          inOrder.get(i).calls().stream().map(call -> new Trace(call.events())).toList();
      for (CallPair pair : CallPair.all(programs.get(i), inOrder.get(i).slots())) {
        Trace first = traces.get(pair.first());
        Trace second = traces.get(pair.second());
        if (local.communication(first, second).isEmpty()) {
          continue;
        }
        List<PairProfile> profiles = pair.profile(bench, (plan, crash) -> {}, options);
        local.learn(Moves.sharedOnOneCpu(first, second), profiles);
        List<Job> jobs =
            shortlist.of(Hints.rank(profiles).stream(), profiles).stream()
                .map(hint -> pair.job(hint.plan(), options))
                .toList();
        tests += jobs.size();
        effective +=
            (int) bench.runAll(jobs).stream().filter(one -> one.test().effective()).count();
      }
    }
    return new Pass(tests, effective, (System.nanoTime() - began) / 1e9);
  }

  double rate() {
    return tests / seconds;
  }
}
