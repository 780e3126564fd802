package dev.ozz.core.fuzz;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.triage.Incident;
import dev.ozz.core.triage.Scenario;
import dev.ozz.core.trial.Bench;
import dev.ozz.core.trial.CallPair;
import dev.ozz.core.trial.PairHints;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Runs the reorder tests of pairs on one guest. */
final class PairTester {
  private static final int MAX_HINTS = 48;
  private static final int MAX_HINTS_OF_RETEST = 8;

  /** After this many crashes, a pair has shown what it can. */
  private static final int MAX_CRASHES = 3;

  private final Shared shared;
  private final Bench bench;

  PairTester(Shared shared, Bench bench) {
    this.shared = shared;
    this.bench = bench;
  }

  /** Runs the hints that hold a new reordering, and says whether one of those took effect. */
  boolean testNew(Program program, CallPair pair) {
    List<PairProfile> profiles = profile(program, pair);
    List<Hint> hints = hints(profiles).filter(shared.exercised()::isNew).limit(MAX_HINTS).toList();
    shared.exercised().attempt(hints);
    boolean progressed = test(program, new PairHints(pair, hints));
    // With hints left over, a later pair that talks the same way may pick them up.
    if (hints.size() < MAX_HINTS) {
      shared.pairs().tested(profiles);
    }
    return progressed;
  }

  /** Tests a random pair, new or not: a known reordering may crash in another state. */
  void retest(Program program, RandomGenerator random) {
    int second = random.nextInt(1, program.size());
    CallPair pair = CallPair.of(Lowering.lower(program), random.nextInt(second), second, bench);
    List<Hint> hints = hints(profile(program, pair)).limit(MAX_HINTS_OF_RETEST).toList();
    test(program, new PairHints(pair, hints));
  }

  private Stream<Hint> hints(List<PairProfile> profiles) {
    return Hints.rank(profiles).stream().filter(shared.focus()::allows);
  }

  private List<PairProfile> profile(Program program, CallPair pair) {
    return pair.profile(
        bench,
        (plan, crash) -> {
          long tests = shared.counters().reorderTests.get();
          Scenario scenario = new Scenario(program, pair, plan);
          shared.court().hear(Incident.interleaved(crash, scenario, tests), bench);
        });
  }

  private boolean test(Program program, PairHints hints) {
    List<Job> jobs = hints.jobs();
    boolean progressed = false;
    int crashes = 0;
    int next = 0;
    while (next < jobs.size() && crashes < MAX_CRASHES) {
      for (JobResult result : bench.runSome(jobs.subList(next, jobs.size()))) {
        Hint hint = hints.hints().get(next++);
        long tests = shared.counters().reorderTests.incrementAndGet();
        if (result.test().effective()) {
          shared.counters().effectiveTests.incrementAndGet();
        }
        if (result.survived()) {
          progressed |= shared.exercised().record(hint, result.test());
        } else {
          crashes++;
          Crash crash = bench.crashOf(result);
          shared.court().hear(Incident.reordered(crash, program, hints.pair(), hint, tests), bench);
        }
      }
    }
    return progressed;
  }
}
