package dev.ozz.core.triage;

import static java.util.Objects.requireNonNull;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.generate.Minimizer;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** Takes away all that a crash does not need. */
final class Reducer {
  private static final int MAX_REDERIVED = 8;

  private final FailureCheck check;

  Reducer(FailureCheck check) {
    this.check = check;
  }

  Program fewerCalls(Program program) {
    return Minimizer.minimize(
            program,
            List.of(),
            Minimizer.Effort.CALLS,
            smaller ->
                smaller.program().size() > 0
                    && check.crashesByItself(Job.sequential(Lowering.lower(smaller.program()))))
        .program();
  }

  Scenario fewerCalls(Scenario scenario) {
    AtomicReference<Scenario> best = new AtomicReference<>(scenario);
    Minimizer.minimize(
        scenario.program(),
        List.of(scenario.pair().first(), scenario.pair().second()),
        Minimizer.Effort.CALLS,
        smaller -> {
          Optional<Scenario> crashing = retry(smaller, requireNonNull(best.get()));
          crashing.ifPresent(best::set);
          return crashing.isPresent();
        });
    return requireNonNull(best.get());
  }

  Scenario withoutNeedlessMove(Scenario scenario) {
    Scenario still =
        new Scenario(scenario.program(), scenario.pair().moving(null), scenario.plan());
    return scenario.pair().move() != null && check.crashesByItself(still.job()) ? still : scenario;
  }

  /** One request is usually enough. Otherwise ever smaller runs of them are left out. */
  Scenario fewerRequests(Scenario scenario) {
    List<Plan.Request> requests = scenario.plan().requests();
    if (requests.size() == 1) {
      return scenario;
    }
    List<Scenario> singles =
        requests.stream().map(one -> scenario.requesting(List.of(one))).toList();
    Optional<Scenario> single = check.first(singles, Scenario::job);
    if (single.isPresent()) {
      return single.get();
    }
    Scenario best = scenario;
    for (int run = requests.size() / 2; run > 0; ) {
      Optional<Scenario> smaller = check.first(withoutRuns(best, run), Scenario::job);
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
    Program program = smaller.program();
    CallPair pair =
        CallPair.of(
                Lowering.lower(program),
                smaller.kept().get(0),
                smaller.kept().get(1),
                check.runner())
            .moving(best.pair().move());
    Scenario same = new Scenario(program, pair, plan);
    if (check.crashesByItself(same.job())) {
      return Optional.of(same);
    }
    if (plan.requests().isEmpty()) {
      return Optional.empty();
    }
    List<Scenario> rederived =
        Hints.rank(pair.profile(check.runner())).stream()
            .map(Hint::plan)
            .filter(other -> !other.equals(plan) && switchesAlike(other, plan))
            .limit(MAX_REDERIVED)
            .map(same::with)
            .toList();
    return check.first(rederived, Scenario::job).filter(one -> check.crashesByItself(one.job()));
  }

  private static boolean switchesAlike(Plan one, Plan other) {
    Plan.Point mine = one.points().get(0);
    Plan.Point theirs = other.points().get(0);
    return mine.thread() == theirs.thread()
        && mine.site() == theirs.site()
        && mine.when() == theirs.when();
  }
}
