package dev.ozz.core.bench;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Moves;
import dev.ozz.core.hint.PairFilter;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.Shortlist;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.TestReport;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One pass over a corpus: each program is profiled, and the hints of its promising pairs are worked
 * out and run as a campaign would, were they all new.
 */
record CorpusPass(int tests, int effective, double seconds) {
  static CorpusPass over(List<Program> corpus, JobRunner runner, Job.Option... options) {
    long began = System.nanoTime();
    List<Executable> programs =
        corpus.stream().map(Program::repeatingLast).map(Lowering::lower).filter(Job::fits).toList();
    List<JobResult> inOrder =
        runner.runAll(
            programs.stream().map(one -> Job.sequential(one, Job.Option.PROFILE)).toList());
    Job.Option[] ofProfiles =
        Stream.concat(Stream.of(options), Stream.of(Job.Option.PAIR_ONLY))
            .toArray(Job.Option[]::new);
    PairFilter filter = new PairFilter();
    int tests = 0;
    int effective = 0;
    for (int i = 0; i < programs.size(); i++) {
      List<Trace> traces =
          inOrder.get(i).calls().stream().map(call -> new Trace(call.events())).toList();
      for (CallPair pair : CallPair.all(programs.get(i), inOrder.get(i).slots())) {
        Trace first = traces.get(pair.first());
        Trace second = traces.get(pair.second());
        if (pair.starvesOthers() || PairFilter.isLong(first, second)) {
          continue;
        }
        LongSet communication = filter.communication(first, second);
        if (!filter.arePromising(first, second, communication)) {
          continue;
        }
        List<PairProfile> profiles = pair.profile(runner, (plan, crash) -> {}, ofProfiles);
        List<Hint> hints = Hints.rank(profiles);
        filter.learn(communication, Moves.sharedOnOneCpu(first, second), profiles, hints);
        Shortlist shortlist =
            new Shortlist(hints.stream().filter(hint -> !hint.doubtful()).toList(), profiles);
        for (TestReport report : test(pair, shortlist, runner, options)) {
          tests++;
          effective += report.effective() ? 1 : 0;
        }
      }
    }
    return new CorpusPass(tests, effective, (System.nanoTime() - began) / 1e9);
  }

  private static List<TestReport> test(
      CallPair pair, Shortlist shortlist, JobRunner runner, Job.Option... options) {
    List<TestReport> reports = new ArrayList<>();
    for (List<Hint> round = shortlist.nextRound();
        !round.isEmpty();
        round = shortlist.nextRound()) {
      List<JobResult> results =
          runner.runAll(round.stream().map(hint -> pair.job(hint.plan(), options)).toList());
      for (int i = 0; i < round.size(); i++) {
        shortlist.record(round.get(i), results.get(i).test());
        reports.add(results.get(i).test());
      }
    }
    return reports;
  }

  double rate() {
    return tests / seconds;
  }
}
