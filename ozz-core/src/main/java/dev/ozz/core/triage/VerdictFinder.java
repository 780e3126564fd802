package dev.ozz.core.triage;

import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Schedules;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives one failure its verdict. It says {@code reordering} only if nothing simpler explains it.
 */
final class VerdictFinder {
  private static final int MAX_CONTROLS = 5000;

  /** How often a single job is tried before it is taken to be harmless. */
  private static final int TRIES = 3;

  private final FailureCheck check;
  private final Reducer reducer;
  private final Failure failure;
  private final int runs;
  private int controls;
  private int controlsSkipped;

  VerdictFinder(FailureCheck check, Failure failure, int runs) {
    this.check = check;
    this.reducer = new Reducer(check);
    this.failure = failure;
    this.runs = runs;
  }

  /** {@code returned} tells the accesses that stand in a return statement. */
  Diagnosis judge(Predicate<Event> returned) {
    check.runner().clean();
    TestProgram program = failure.program();
    Scenario scenario = failure.scenario();
    if (comesBack(() -> check.fails(program))) {
      return conclude(
          Verdict.SEQUENTIAL, minimises() ? reducer.fewerCalls(program) : program, null, null);
    }
    if (scenario == null) {
      return unexplained(program, null);
    }
    if (comesBack(() -> check.fails(scenario.inOrder()))) {
      return race(scenario.inOrder());
    }
    if (scenario.reorders() && comesBack(() -> check.fails(scenario))) {
      Diagnosis diagnosis = judgeReordering(reducer.smallerPlan(fewerCalls(scenario)), returned);
      // A smaller program may have a harmless oddity under the same title.
      boolean drifted =
          failure.silent() != null
              && diagnosis.verdict() != Verdict.REORDERING
              && !diagnosis.program().equals(program)
              && check.fails(scenario);
      return drifted ? judgeReordering(reducer.smallerPlan(scenario), returned) : diagnosis;
    }
    if (failure.silent() != null) {
      return unexplained(scenario.program(), scenario);
    }
    return inOrderCause(scenario, check.profile(scenario.pair()))
        .map(this::race)
        .orElseGet(() -> unexplained(program, scenario));
  }

  /**
   * Where a barrier would go, at a fraction of a verdict's cost. It tries only the test's own
   * interleaving in order, and is empty if that fails too, or if the test holds.
   */
  List<Gap> likelyGaps(Scenario scenario) {
    if (check.fails(scenario.inOrder()) || !check.fails(scenario)) {
      return List.of();
    }
    Scenario reduced = reducer.smallerPlan(scenario);
    return new GapFinder(check, reduced).locate(check.profile(reduced.pair())).gaps();
  }

  private Diagnosis judgeReordering(Scenario reduced, Predicate<Event> returned) {
    List<PairProfile> profiles = check.profile(reduced.pair());
    GapFinder.Located located = new GapFinder(check, reduced).locate(profiles);
    Scenario scenario = located.scenario();
    Optional<Scenario> inOrder = inOrderCause(scenario, profiles);
    if (inOrder.isPresent()) {
      return race(inOrder.get());
    }
    if (failure.silent() != null && !isWorthReporting(located)) {
      return unexplained(scenario.program(), scenario);
    }
    FixFinder.Fix fix =
        new FixFinder(scenario, profiles, check.runner().sites(), returned)
            .weakest(check, located.gaps());
    return conclude(Verdict.REORDERING, scenario.program(), scenario, fix);
  }

  /** For a silent failure, once the in-order schedules have run. */
  private boolean isWorthReporting(GapFinder.Located located) {
    Scenario scenario = located.scenario();
    return IntStream.range(0, TRIES)
        .mapToObj(unused -> check.lastingAnomaly(scenario))
        .flatMap(Optional::stream)
        .findFirst()
        .filter(
            anomaly ->
                !anomaly.onlyNumbers()
                    || !Counters.areBothEnds(located.gaps().get(0), check.profileOf(scenario)))
        .isPresent();
  }

  private Optional<Scenario> inOrderCause(Scenario scenario, List<PairProfile> inTurn) {
    // Halfway through one call, the other may take a path that it takes neither before nor after.
    List<PairProfile> profiles = new ArrayList<>(inTurn);
    profiles.add(check.profileOf(scenario.with(scenario.plan().inOrder())));
    Set<Plan> plans = new LinkedHashSet<>(List.of(scenario.plan().inOrder()));
    plans.addAll(Schedules.withOneSwitch(profiles));
    plans.addAll(Schedules.near(profiles, scenario.plan()));
    plans.addAll(Schedules.withinLoops(profiles));
    List<Scenario> tried = plans.stream().limit(MAX_CONTROLS).map(scenario::with).toList();
    Optional<Scenario> cause = check.first(tried, Function.identity());
    if (cause.isEmpty()) {
      controls = tried.size();
      controlsSkipped = plans.size() - tried.size();
    }
    return cause;
  }

  private Diagnosis race(Scenario scenario) {
    Scenario reduced = fewerCalls(scenario);
    return conclude(Verdict.RACE, reduced.program(), reduced, null);
  }

  private Diagnosis unexplained(TestProgram program, @Nullable Scenario scenario) {
    return new Diagnosis(
        Verdict.FLAKY,
        program,
        scenario,
        null,
        List.of(),
        new Finding.Replays(TRIES, 0, controls, controlsSkipped));
  }

  private Diagnosis conclude(
      Verdict verdict,
      TestProgram program,
      @Nullable Scenario scenario,
      FixFinder.@Nullable Fix fix) {
    List<JobRunner.Hit> hits = check.replay(program, scenario, runs);
    Finding.Replays replays = new Finding.Replays(runs, hits.size(), controls, controlsSkipped);
    return hits.size() * 2 > runs
        ? new Diagnosis(verdict, program, scenario, fix, hits, replays)
        : new Diagnosis(Verdict.FLAKY, program, scenario, null, hits, replays);
  }

  private static boolean comesBack(BooleanSupplier fails) {
    return IntStream.range(0, TRIES).anyMatch(unused -> fails.getAsBoolean());
  }

  private Scenario fewerCalls(Scenario scenario) {
    Scenario simpler = reducer.withoutNeedlessMove(scenario);
    return minimises() ? reducer.fewerCalls(simpler) : simpler;
  }

  /** A guest that hangs names no function, and costs a time-out for each try. */
  private boolean minimises() {
    return failure.silent() != null || !failure.crash().function().isEmpty();
  }
}
