package dev.ozz.core.bench;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Moves;
import dev.ozz.core.hint.PairFilter;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.search.Shortlist;
import dev.ozz.core.triage.QueueingListener;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;

/**
 * One pass over a corpus: each program is profiled, and the hints of its promising pairs are worked
 * out and run as a campaign would, were they all new.
 */
record CorpusPass(long tests, long effective, double seconds) {
  /** Failures wait in {@code triage}, so that judging them is not timed. */
  static CorpusPass over(
      List<Program> corpus, JobRunner runner, TriageQueue triage, Job.Option... options) {
    long began = System.nanoTime();
    QueueingListener listener = new QueueingListener(triage, runner, () -> false);
    PairSearch search = new PairSearch(runner, false, listener, options);
    PairFilter filter = new PairFilter();
    for (Program program : corpus) {
      TestProgram compiled = TestProgram.of(program.repeatingLast());
      if (Job.fits(compiled.executable())) {
        testPairs(compiled, search, filter);
      }
    }
    return new CorpusPass(
        listener.tests(), listener.effective(), (System.nanoTime() - began) / 1e9);
  }

  private static void testPairs(TestProgram program, PairSearch search, PairFilter filter) {
    JobResult inOrder = search.runInOrder(program, Job.Option.PROFILE, Job.Option.HURRIED);
    List<Trace> traces = inOrder.calls().stream().map(call -> new Trace(call.events())).toList();
    for (CallPair pair : CallPair.all(program, inOrder.slots())) {
      Trace first = traces.get(pair.first());
      Trace second = traces.get(pair.second());
      if (pair.starvesOthers() || PairFilter.isLong(first, second)) {
        continue;
      }
      PairFilter.Talk talk = filter.talkOf(first, second);
      LongSet communication = talk.communication();
      if (talk.isPromising(communication)) {
        List<PairProfile> profiles = search.profile(pair, Job.Option.PAIR_ONLY);
        List<Hint> hints = Hints.rank(profiles);
        filter.learn(communication, Moves.sharedOnOneCpu(first, second), profiles, hints);
        search.test(
            pair,
            new Shortlist(
                hints.stream().filter(hint -> !hint.doubtful()).toList(),
                Shortlist.allowanceOf(profiles)));
      }
    }
  }

  double rate() {
    return tests / seconds;
  }
}
