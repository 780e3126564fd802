package dev.ozz.core.triage;

import static java.util.Objects.requireNonNull;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.syzlang.generate.Minimizer;
import dev.ozz.syzlang.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Takes away all that a crash does not need. */
final class Reducer {
  private static final int MAX_REDERIVED = 8;
  private static final int SHORT_PAIR = 10_000;

  private final FailureCheck check;

  Reducer(FailureCheck check) {
    this.check = check;
  }

  /** A program that was saved without its descriptions stays as it is. */
  TestProgram fewerCalls(TestProgram program) {
    return program
        .parsed()
        .map(
            parsed ->
                TestProgram.of(
                    Minimizer.minimize(
                            parsed,
                            List.of(),
                            Minimizer.Effort.CALLS,
                            smaller ->
                                smaller.program().size() > 0
                                    && check.byItself(
                                        () -> check.fails(TestProgram.of(smaller.program()))))
                        .program()))
        .orElse(program);
  }

  Scenario fewerCalls(Scenario scenario) {
    Optional<Program> parsed = scenario.program().parsed();
    if (parsed.isEmpty()) {
      return scenario;
    }
    // Without a call that sets a mode, the pair may do far more, in each of thousands of controls.
    int longest = Math.max(SHORT_PAIR, 2 * lengthOf(scenario));
    AtomicReference<Scenario> best = new AtomicReference<>(scenario);
    Minimizer.minimize(
        parsed.get(),
        scenario.pair().ownCalls(),
        Minimizer.Effort.CALLS,
        smaller -> {
          Optional<Scenario> crashing =
              retry(smaller, requireNonNull(best.get())).filter(one -> lengthOf(one) <= longest);
          crashing.ifPresent(best::set);
          return crashing.isPresent();
        });
    return requireNonNull(best.get());
  }

  /** How many events the pair has when nothing is reordered. */
  private int lengthOf(Scenario scenario) {
    PairProfile run = check.profileOf(scenario.with(Plan.inTurn(scenario.plan().firstThread())));
    return run.of(0).events().size() + run.of(1).events().size();
  }

  Scenario withoutNeedlessMove(Scenario scenario) {
    Scenario still = new Scenario(scenario.pair().moving(null), scenario.plan());
    return scenario.pair().move() != null && failsByItself(still) ? still : scenario;
  }

  private boolean failsByItself(Scenario scenario) {
    return check.byItself(() -> check.fails(scenario));
  }

  /** The fewest requests, and no switch but the reordering thread's unless the crash needs it. */
  Scenario smallerPlan(Scenario scenario) {
    Scenario smaller = fewerRequests(scenario);
    Plan plan = smaller.plan();
    int thread = plan.reorderingThread();
    Scenario alone = smaller.with(new Plan(thread, plan.pointsOf(thread), plan.requestsOf(thread)));
    return !alone.plan().equals(plan) && check.fails(alone) ? alone : smaller;
  }

  /** One request is usually enough. Otherwise ever smaller runs of them are left out. */
  private Scenario fewerRequests(Scenario scenario) {
    List<Plan.Request> requests = scenario.plan().requests();
    if (requests.size() == 1) {
      return scenario;
    }
    List<Scenario> singles =
        requests.stream().map(one -> scenario.requesting(List.of(one))).toList();
    Optional<Scenario> single = check.first(singles, Function.identity());
    if (single.isPresent()) {
      return single.get();
    }
    Scenario best = scenario;
    for (int run = requests.size() / 2; run > 0; ) {
      Optional<Scenario> smaller = check.first(withoutRuns(best, run), Function.identity());
      best = smaller.orElse(best);
      run = smaller.isPresent() ? run : run / 2;
    }
    return best;
  }

  private static List<Scenario> withoutRuns(Scenario scenario, int length) {
    List<Plan.Request> requests = scenario.plan().requests();
    List<Scenario> choices = new ArrayList<>();
    for (int from = 0; from < requests.size() && length < requests.size(); from += length) {
      List<Plan.Request> rest = new ArrayList<>(requests);
      rest.subList(from, Math.min(requests.size(), from + length)).clear();
      choices.add(scenario.requesting(rest));
    }
    return choices;
  }

  /** Without a call, loops may run fewer times, so a plan that fails is worked out again. */
  private Optional<Scenario> retry(Minimizer.Candidate smaller, Scenario best) {
    Plan plan = best.plan();
    CallPair pair =
        best.pair().in(TestProgram.of(smaller.program()), smaller.kept(), check.runner());
    Scenario same = new Scenario(pair, plan);
    if (failsByItself(same)) {
      return Optional.of(same);
    }
    if (plan.requests().isEmpty()) {
      return Optional.empty();
    }
    List<Scenario> rederived =
        Hints.rank(check.profile(pair)).stream()
            .map(Hint::plan)
            .filter(other -> !other.equals(plan) && switchesAlike(other, plan))
            .limit(MAX_REDERIVED)
            .map(same::with)
            .toList();
    return check.first(rederived, Function.identity()).filter(this::failsByItself);
  }

  private static boolean switchesAlike(Plan one, Plan other) {
    Plan.Point mine = one.points().get(0);
    Plan.Point theirs = other.points().get(0);
    return mine.thread() == theirs.thread()
        && mine.site() == theirs.site()
        && mine.when() == theirs.when();
  }
}
