package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Moves;
import dev.ozz.core.hint.Outlook;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.model.Plan;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.search.HintRun;
import dev.ozz.core.search.Shortlist;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.type.Syscall;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Runs the reorder tests of pairs on one guest. */
final class PairTester {
  private static final int MAX_LEFT_OVERS = 12;
  private static final int MAX_HINTS_OF_RETEST = 8;

  /** After this many crashes, a pair has shown what it can. */
  private static final int MAX_CRASHES = 3;

  private final Station station;
  private final Shared shared;

  PairTester(Station station) {
    this.station = station;
    this.shared = station.shared();
  }

  /**
   * How the tests of a pair went.
   *
   * @param progressed whether a new reordering took effect
   * @param hasDoubtful whether new hints were left out
   * @param moves places, new to the campaign, at which to try the pair again with a move
   */
  record Result(boolean progressed, boolean hasDoubtful, List<Plan.Point> moves) {}

  /**
   * Runs the hints that hold a new reordering: the likely ones, or else the best few of any kind.
   */
  Result testNew(PairQueue.Entry entry, boolean doubtful) {
    Program program = entry.program();
    CallPair pair = entry.pair();
    List<PairProfile> profiles = profile(program, pair);
    List<Hint> hints = hints(profiles).toList();
    shared.pairs().profiled(entry, profiles, hints);
    List<Hint> fresh = hints.stream().filter(shared.exercised()::isNew).toList();
    Stream<Hint> chosen =
        doubtful
            ? fresh.stream().limit(MAX_LEFT_OVERS)
            : fresh.stream().filter(hint -> !hint.doubtful());
    Shortlist shortlist = new Shortlist(chosen.toList(), profiles);
    Tally tally = new Tally(program, pair, shortlist);
    tally.run();
    shared.exercised().attempt(tally.tests);
    // With hints left over, a later pair that talks the same way may pick them up.
    if (!shortlist.ranOut()) {
      shared.pairs().tested(profiles);
    }
    List<Plan.Point> moves =
        pair.passesResources() ? List.of() : Moves.of(profiles, entry.sharedOnOneCpu());
    return new Result(
        tally.progressed,
        !doubtful && tally.tests.size() < fresh.size(),
        moves.stream().filter(shared.pairs()::claim).toList());
  }

  /** Tests every pair of a program, new or not. */
  void testAll(InOrderRuns.Run run) {
    for (CallPair pair : CallPair.all(run.executable(), run.result().slots())) {
      List<PairProfile> profiles = profile(run.program(), pair);
      new Tally(run.program(), pair, new Shortlist(hints(profiles).toList(), profiles)).run();
    }
  }

  /** Tests a random pair, new or not: a known reordering may crash in another state. */
  void retest(Program program, RandomGenerator random) {
    int second = random.nextInt(1, program.size());
    CallPair pair =
        CallPair.of(Lowering.lower(program), random.nextInt(second), second, station.runner());
    List<PairProfile> profiles = profile(program, pair);
    List<Hint> sure =
        hints(profiles)
            .filter(hint -> hint.prospect().outlook() == Outlook.SURE)
            .limit(MAX_HINTS_OF_RETEST)
            .toList();
    new Tally(program, pair, new Shortlist(sure, profiles)).run();
  }

  private Stream<Hint> hints(List<PairProfile> profiles) {
    return Hints.rank(profiles).stream()
        .filter(hint -> hint.prospect().outlook() != Outlook.FUTILE)
        .filter(shared.settings().focus()::allows);
  }

  private List<PairProfile> profile(Program program, CallPair pair) {
    List<PairProfile> profiles =
        pair.profile(
            station.runner(),
            (plan, crash) ->
                station.report(
                    Failure.interleaved(crash, new Scenario(program, pair, plan), station.tests())),
            Job.Option.PAIR_ONLY);
    for (PairProfile profile : profiles) {
      for (int thread = 0; thread < 2; thread++) {
        Syscall call = program.calls().get(pair.call(thread)).syscall();
        shared.focusMap().profiled(call, profile.of(thread));
        shared.marks().add(profile.of(thread).events());
      }
    }
    return profiles;
  }

  /** Runs and books the tests of one pair. */
  private final class Tally implements HintRun.Listener {
    private final HintRun run;
    private final Shortlist shortlist;
    private final List<Hint> tests = new ArrayList<>();
    private boolean progressed;
    private int crashes;

    Tally(Program program, CallPair pair, Shortlist shortlist) {
      boolean silentBugs = shared.settings().has(CampaignSettings.Flag.SILENT_BUGS);
      this.run = new HintRun(program, pair, station.runner(), silentBugs);
      this.shortlist = shortlist;
    }

    void run() {
      for (List<Hint> round = shortlist.nextRound();
          !round.isEmpty() && crashes < MAX_CRASHES;
          round = shortlist.nextRound()) {
        run.run(round, this);
      }
    }

    @Override
    public long tested(Hint hint, JobResult result) {
      tests.add(hint);
      shortlist.record(hint, result.test());
      if (result.test().effective()) {
        shared.counters().effectiveTests.incrementAndGet();
      }
      shared.focusMap().tested(hint, result.test());
      shared.marks().add(result.test());
      if (result.survived()) {
        progressed |= shared.exercised().record(hint, result.test());
      }
      return shared.counters().reorderTests.incrementAndGet();
    }

    @Override
    public boolean failed(Failure failure) {
      station.report(failure);
      return failure.silent() != null || ++crashes < MAX_CRASHES;
    }
  }
}
