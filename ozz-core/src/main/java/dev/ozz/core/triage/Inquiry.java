package dev.ozz.core.triage;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Schedules;
import dev.ozz.core.model.Plan;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.trial.Bench;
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
final class Inquiry {
  private static final int MAX_CONTROLS = 5000;

  /** How often a single job is tried before it is taken to be harmless. */
  private static final int TRIES = 3;

  private final Probe probe;
  private final Reducer reducer;
  private final Incident incident;
  private final int runs;
  private int controls;
  private int controlsSkipped;

  Inquiry(Probe probe, Incident incident, int runs) {
    this.probe = probe;
    this.reducer = new Reducer(probe);
    this.incident = incident;
    this.runs = runs;
  }

  Judgement judge() {
    probe.bench().clean();
    Program program = incident.program();
    Scenario scenario = incident.scenario();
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
    Hint hint = incident.hint();
    if (hint != null && comesBack(scenario.job())) {
      return judgeReordering(reducer.fewerRequests(fewerCalls(scenario)), hint);
    }
    return inOrderCause(scenario, scenario.pair().profile(probe.bench()))
        .map(this::race)
        .orElseGet(this::unexplained);
  }

  private Judgement judgeReordering(Scenario reduced, Hint hint) {
    List<PairProfile> profiles = reduced.pair().profile(probe.bench());
    GapFinder.Located located = new GapFinder(probe, reduced).locate(profiles, hint);
    Scenario scenario = located.scenario();
    Optional<Scenario> inOrder = inOrderCause(scenario, profiles);
    if (inOrder.isPresent()) {
      return race(inOrder.get());
    }
    FixFinder.Fix fix = new FixFinder(scenario, profiles).weakest(probe, located.gaps());
    return conclude(Verdict.REORDERING, scenario.program(), scenario, fix);
  }

  private Optional<Scenario> inOrderCause(Scenario scenario, List<PairProfile> inTurn) {
    // Halfway through one call, the other may take a path that it takes neither before nor after.
    List<PairProfile> profiles = new ArrayList<>(inTurn);
    profiles.add(scenario.pair().profileOf(scenario.plan().inOrder(), probe.bench()));
    Set<Plan> plans = new LinkedHashSet<>(List.of(scenario.plan().inOrder()));
    plans.addAll(Schedules.withOneSwitch(profiles));
    plans.addAll(Schedules.near(profiles, scenario.plan()));
    List<Scenario> tried = plans.stream().limit(MAX_CONTROLS).map(scenario::with).toList();
    Optional<Scenario> cause = probe.first(tried, Scenario::job);
    if (cause.isEmpty()) {
      controls = tried.size();
      controlsSkipped = plans.size() - tried.size();
    }
    return cause;
  }

  private Judgement race(Scenario scenario) {
    Scenario reduced = fewerCalls(scenario);
    return conclude(Verdict.RACE, reduced.program(), reduced, null);
  }

  private Judgement unexplained() {
    return new Judgement(
        Verdict.FLAKY,
        incident.program(),
        incident.scenario(),
        null,
        List.of(),
        new Finding.Replays(TRIES, 0, controls, controlsSkipped));
  }

  private Judgement conclude(
      Verdict verdict, Program program, @Nullable Scenario scenario, FixFinder.@Nullable Fix fix) {
    // These runs give the finding its console, so KASAN is to say who allocated and freed.
    Job job =
        scenario == null
            ? Job.sequential(Lowering.lower(program), Job.Option.STACKS)
            : scenario.pair().job(scenario.plan(), Job.Option.STACKS);
    List<Bench.Hit> hits = probe.replay(job, runs);
    Finding.Replays replays = new Finding.Replays(runs, hits.size(), controls, controlsSkipped);
    return hits.size() * 2 > runs
        ? new Judgement(verdict, program, scenario, fix, hits, replays)
        : new Judgement(Verdict.FLAKY, program, scenario, null, hits, replays);
  }

  private boolean comesBack(Job job) {
    return probe.first(Collections.nCopies(TRIES, job), Function.identity()).isPresent();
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
    return !incident.crash().function().isEmpty();
  }
}
