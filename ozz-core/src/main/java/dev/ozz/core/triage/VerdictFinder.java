package dev.ozz.core.triage;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Schedules;
import dev.ozz.core.model.Plan;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The triage of one crash. It says {@code reordering} only when nothing simpler explains it. */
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

  Diagnosis judge() {
    check.runner().clean();
    Program program = failure.program();
    Scenario scenario = failure.scenario();
    if (comesBack(Job.sequential(Lowering.lower(program)))) {

      return conclude(
          Verdict.SEQUENTIAL, minimises() ? reducer.fewerCalls(program) : program, null, null);
    }
    if (scenario == null) {
      return unexplained();
    }
    Scenario inOrder = scenario.with(scenario.plan().inOrder());
    if (comesBack(inOrder.job())) {
      return race(inOrder);
    }
    Hint hint = failure.hint();
    if (hint != null && comesBack(scenario.job())) {
      return judgeReordering(reducer.fewerRequests(fewerCalls(scenario)), hint);
    }
    return inOrderCause(scenario, scenario.pair().profile(check.runner()))
        .map(this::race)
        .orElseGet(this::unexplained);
  }

  private Diagnosis judgeReordering(Scenario reduced, Hint hint) {
    List<PairProfile> profiles = reduced.pair().profile(check.runner());
    GapFinder.Located located = new GapFinder(check, reduced).locate(profiles, hint);
    Scenario scenario = located.scenario();
    Optional<Scenario> inOrder = inOrderCause(scenario, profiles);
    if (inOrder.isPresent()) {
      return race(inOrder.get());
    }
    FixFinder.Fix fix = new FixFinder(scenario, profiles).weakest(check, located.gaps());
    return conclude(Verdict.REORDERING, scenario.program(), scenario, fix);
  }

  private Optional<Scenario> inOrderCause(Scenario scenario, List<PairProfile> inTurn) {
    // Halfway through one call, the other may take a path that it takes neither before nor after.
    List<PairProfile> profiles = new ArrayList<>(inTurn);
    profiles.add(scenario.pair().profileOf(scenario.plan().inOrder(), check.runner()));
    Set<Plan> plans = new LinkedHashSet<>(List.of(scenario.plan().inOrder()));
    plans.addAll(Schedules.withOneSwitch(profiles));
    plans.addAll(Schedules.near(profiles, scenario.plan()));
    List<Scenario> tried = plans.stream().limit(MAX_CONTROLS).map(scenario::with).toList();
    Optional<Scenario> cause = check.first(tried, Scenario::job);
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

  private Diagnosis unexplained() {
    return new Diagnosis(
        Verdict.FLAKY,
        failure.program(),
        failure.scenario(),
        null,
        List.of(),
        new Finding.Replays(TRIES, 0, controls, controlsSkipped));
  }

  private Diagnosis conclude(
      Verdict verdict, Program program, @Nullable Scenario scenario, FixFinder.@Nullable Fix fix) {
    // These runs give the finding its console, so KASAN is to say who allocated and freed.
    Job job =
        scenario == null
            ? Job.sequential(Lowering.lower(program), Job.Option.STACKS)
            : scenario.pair().job(scenario.plan(), Job.Option.STACKS);
    List<JobRunner.Hit> hits = check.replay(job, runs);
    Finding.Replays replays = new Finding.Replays(runs, hits.size(), controls, controlsSkipped);
    return hits.size() * 2 > runs
        ? new Diagnosis(verdict, program, scenario, fix, hits, replays)
        : new Diagnosis(Verdict.FLAKY, program, scenario, null, hits, replays);
  }

  private boolean comesBack(Job job) {
    return check.first(Collections.nCopies(TRIES, job), Function.identity()).isPresent();
  }

  private Scenario fewerCalls(Scenario scenario) {
    Scenario simpler = reducer.withoutNeedlessMove(scenario);
    return minimises() ? reducer.fewerCalls(simpler) : simpler;
  }

  /**
   * Only a report tells that a smaller program fails for the same reason: a call can return the
   * same value for another, and a guest that hangs costs a time-out for each try.
   */
  private boolean minimises() {
    return !failure.crash().function().isEmpty();
  }
}
