package dev.ozz.core.oracle;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Schedules;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.report.SilentBug.Symptom;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.TestReport;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * All that a program has seen with one pair of its calls interleaved, and nothing reordered. It
 * runs more schedules only while a test's outcome is not among those, the cheapest first.
 */
public final class InOrderOutcomes {
  private static final int MAX_SWITCHES = 2000;
  private static final int MAX_REPEATED = 16;

  private final CallPair pair;
  private final JobRunner runner;
  private final BiConsumer<Plan, Crash> onCrash;
  private final UnstableValues unstable = new UnstableValues();
  private final Set<Outcome> usual = new LinkedHashSet<>();
  private final Set<Outcome> repeated = new HashSet<>();
  private final Deque<Sight> firstSights = new ArrayDeque<>();
  private boolean ranInTurn;
  private @Nullable Deque<Plan> untried;

  /** A schedule that gave a new outcome, and has not run a second time. */
  private record Sight(Plan plan, JobResult result) {}

  /** {@code onCrash} hears of the schedules that crash the kernel. */
  public InOrderOutcomes(CallPair pair, JobRunner runner, BiConsumer<Plan, Crash> onCrash) {
    this.pair = pair;
    this.runner = runner;
    this.onCrash = onCrash;
  }

  /** Takes the result of an in-order schedule that the caller has run. */
  public void add(JobResult inOrder) {
    if (inOrder.survived()) {
      usual.add(unstable.leaveOut(Outcome.of(inOrder)));
    }
  }

  /** What is wrong with a result, by the schedules that have run so far. */
  public Optional<Anomaly> compare(JobResult result) {
    Outcome outcome = unstable.leaveOut(Outcome.of(result));
    return !result.survived() || usual.isEmpty() || usual.contains(outcome)
        ? Optional.empty()
        : new OutcomeComparison(pair, result, outcome, usual).anomaly();
  }

  /**
   * What is wrong with the result of {@code test}, which ran under {@code plan}. It is empty if the
   * test's own interleaving gives the same. The guest must be free.
   */
  public Optional<Anomaly> suspect(Plan plan, Job test, JobResult result) {
    if (!result.survived() || !result.test().effective()) {
      return Optional.empty();
    }
    if (!ranInTurn) {
      ranInTurn = true;
      run(List.of(Plan.inTurn(0), Plan.inTurn(1)));
    }
    if (compare(result).isEmpty()) {
      return Optional.empty();
    }
    Plan twin = plan.inOrder();
    JobResult inOrder = runOne(twin, pair.job(twin));
    if (mayBeUnstable(result)) {
      learn(inOrder, runOne(twin, pair.job(twin, Job.Option.LATER)));
    }
    if (mayBeUnstable(result)) {
      repeat(plan, test, result);
      repeated.add(unstable.leaveOut(Outcome.of(result)));
    }
    return compare(result);
  }

  /**
   * The same for a suspect, but empty if any interleaving with one switch gives it, or gives a time
   * or a random value in its place.
   */
  public Optional<Anomaly> confirm(JobResult suspect) {
    while (compare(suspect).isPresent() && !untried().isEmpty()) {
      List<Plan> some = untried().stream().limit(JobRunner.BATCH).toList();
      some.forEach(one -> untried().remove());
      run(some);
    }
    while (!firstSights.isEmpty() && isAboutValues(suspect)) {
      Sight sight = firstSights.remove();
      JobResult again = runner.run(pair.job(sight.plan(), Job.Option.LATER));
      passOnCrash(sight.plan(), again);
      learn(sight.result(), again);
    }
    return compare(suspect);
  }

  /** Both steps. */
  public Optional<Anomaly> judge(Plan plan, Job test, JobResult result) {
    return suspect(plan, test, result).flatMap(unused -> confirm(result));
  }

  /** No time or random value explains a lost wake-up. */
  private boolean isAboutValues(JobResult result) {
    return compare(result).filter(one -> one.bug().symptom() != Symptom.LOST_WAKE_UP).isPresent();
  }

  private boolean mayBeUnstable(JobResult result) {
    return isAboutValues(result) && !repeated.contains(unstable.leaveOut(Outcome.of(result)));
  }

  private JobResult runOne(Plan plan, Job job) {
    JobResult result = runner.run(job);
    take(plan, result);
    return result;
  }

  /** Only the reordering may lead to the code that gives out a time. */
  private void repeat(Plan plan, Job test, JobResult first) {
    JobResult second = runner.run(test.with(Job.Option.LATER));
    passOnCrash(plan, second);
    if (!first.test().disturbed()
        && !second.test().disturbed()
        && sitesOf(first.test()).equals(sitesOf(second.test()))) {
      learn(first, second);
    }
  }

  private static List<Long> sitesOf(TestReport report) {
    return report.observed().stream().map(TestReport.Reordering::site).toList();
  }

  private void learn(JobResult one, JobResult other) {
    if (one.survived() && other.survived() && unstable.learn(Outcome.of(one), Outcome.of(other))) {
      List<Outcome> stable = usual.stream().map(unstable::leaveOut).toList();
      usual.clear();
      usual.addAll(stable);
    }
  }

  private Deque<Plan> untried() {
    if (untried == null) {
      List<Plan> plans = Schedules.withOneSwitch(pair.profile(runner, onCrash));
      untried = new ArrayDeque<>(plans.subList(0, Math.min(plans.size(), MAX_SWITCHES)));
    }
    return untried;
  }

  private void run(List<Plan> plans) {
    List<JobResult> results = runner.runAll(pair.jobs(plans));
    for (int i = 0; i < plans.size(); i++) {
      take(plans.get(i), results.get(i));
    }
  }

  private void take(Plan plan, JobResult result) {
    int known = usual.size();
    add(result);
    if (usual.size() > known && firstSights.size() < MAX_REPEATED) {
      firstSights.add(new Sight(plan, result));
    }
    passOnCrash(plan, result);
  }

  private void passOnCrash(Plan plan, JobResult result) {
    runner.crashIn(result).ifPresent(crash -> onCrash.accept(plan, crash));
  }
}
