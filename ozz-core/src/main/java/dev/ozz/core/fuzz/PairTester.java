package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Moves;
import dev.ozz.core.hint.Outlook;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.model.Plan;
import dev.ozz.core.triage.HintRun;
import dev.ozz.core.triage.Incident;
import dev.ozz.core.triage.Scenario;
import dev.ozz.core.trial.CallPair;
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
  private static final int MAX_HINTS = 48;
  private static final int MAX_DOUBTFUL_HINTS = 12;
  private static final int MAX_HINTS_OF_RETEST = 8;
  private static final int MAX_EVENTS = 400_000;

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
   * @param hasDoubtful whether new hints were left out as doubtful
   * @param moves places, new to the campaign, at which to try the pair again with a move
   */
  record Result(boolean progressed, boolean hasDoubtful, List<Plan.Point> moves) {}

  /** Runs the hints that hold a new reordering: either the doubtful ones, or the others. */
  Result testNew(PairQueue.Entry entry, boolean doubtful) {
    Program program = entry.program();
    CallPair pair = entry.pair();
    List<PairProfile> profiles = profile(program, pair);
    shared.pairs().profiled(entry, profiles);
    List<Hint> fresh = hints(profiles).filter(shared.exercised()::isNew).toList();
    int most = affordable(doubtful ? MAX_DOUBTFUL_HINTS : MAX_HINTS, profiles);
    List<Hint> hints =
        fresh.stream().filter(hint -> hint.doubtful() == doubtful).limit(most).toList();
    shared.exercised().attempt(hints);
    boolean progressed = test(program, pair, hints);
    // With hints left over, a later pair that talks the same way may pick them up.
    if (hints.size() < MAX_HINTS) {
      shared.pairs().tested(profiles);
    }
    List<Plan.Point> moves =
        pair.passesResources() ? List.of() : Moves.of(profiles, entry.sharedOnOneCpu());
    return new Result(
        progressed,
        !doubtful && fresh.stream().anyMatch(Hint::doubtful),
        moves.stream().filter(shared.pairs()::claim).toList());
  }

  /** Tests every pair of a program, new or not. */
  void testAll(InOrderRuns.Run run) {
    for (CallPair pair : CallPair.all(run.executable(), run.result().slots())) {
      List<PairProfile> profiles = profile(run.program(), pair);
      test(run.program(), pair, hints(profiles).limit(affordable(MAX_HINTS, profiles)).toList());
    }
  }

  /** Tests a random pair, new or not: a known reordering may crash in another state. */
  void retest(Program program, RandomGenerator random) {
    int second = random.nextInt(1, program.size());
    CallPair pair =
        CallPair.of(Lowering.lower(program), random.nextInt(second), second, station.bench());
    List<PairProfile> profiles = profile(program, pair);
    int most = affordable(MAX_HINTS_OF_RETEST, profiles);
    test(program, pair, hints(profiles).filter(hint -> !hint.doubtful()).limit(most).toList());
  }

  /** Each test runs both calls again, so a pair of long calls gets fewer. */
  private static int affordable(int most, List<PairProfile> profiles) {
    int events =
        profiles.stream()
            .mapToInt(profile -> profile.of(0).events().size() + profile.of(1).events().size())
            .max()
            .orElse(0);
    return Math.max(1, Math.min(most, MAX_EVENTS / Math.max(1, events)));
  }

  private Stream<Hint> hints(List<PairProfile> profiles) {
    return Hints.rank(profiles).stream()
        .filter(hint -> hint.prospect().outlook() != Outlook.FUTILE)
        .filter(shared.settings().focus()::allows);
  }

  private List<PairProfile> profile(Program program, CallPair pair) {
    List<PairProfile> profiles =
        pair.profile(
            station.bench(),
            (plan, crash) ->
                station.report(
                    Incident.interleaved(
                        crash, new Scenario(program, pair, plan), station.tests())));
    for (PairProfile profile : profiles) {
      for (int thread = 0; thread < 2; thread++) {
        Syscall call = program.calls().get(pair.call(thread)).syscall();
        shared.focusMap().profiled(call, profile.of(thread));
        shared.marks().add(profile.of(thread).events());
      }
    }
    return profiles;
  }

  private boolean test(Program program, CallPair pair, List<Hint> hints) {
    Tally tally = new Tally();
    boolean silentBugs = shared.settings().has(Settings.Flag.SILENT_BUGS);
    HintRun run = new HintRun(program, pair, station.bench(), silentBugs);
    // The widest hint at each switch goes first. Where it has no effect, the others cannot have
    // any.
    List<Hint> widest = new ArrayList<>();
    List<Hint> others = new ArrayList<>();
    for (Hint hint : hints) {
      (widest.stream().anyMatch(wider -> wider.subsumes(hint)) ? others : widest).add(hint);
    }
    run.run(widest, tally);
    others.removeIf(hint -> tally.futile.stream().anyMatch(wider -> wider.subsumes(hint)));
    if (tally.crashes < MAX_CRASHES) {
      run.run(others, tally);
    }
    return tally.progressed;
  }

  /** Books the tests of one pair. */
  private final class Tally implements HintRun.Listener {
    private final List<Hint> futile = new ArrayList<>();
    private boolean progressed;
    private int crashes;

    @Override
    public long tested(Hint hint, JobResult result) {
      if (result.test().effective()) {
        shared.counters().effectiveTests.incrementAndGet();
      } else if (result.survived() && !result.test().disturbed()) {
        futile.add(hint);
      }
      shared.counters().doubtfulTests.addAndGet(hint.doubtful() ? 1 : 0);
      shared.focusMap().tested(hint, result.test());

      shared.marks().add(result.test());
      if (result.survived()) {
        progressed |= shared.exercised().record(hint, result.test());
      }
      return shared.counters().reorderTests.incrementAndGet();
    }

    @Override
    public boolean failed(Incident incident) {
      station.report(incident);
      return incident.silent() != null || ++crashes < MAX_CRASHES;
    }
  }
}
