package dev.ozz.core.search;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.TestThread;
import dev.ozz.core.oracle.Anomaly;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.oracle.InOrderOutcomes;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.ProfiledRun;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.TestReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Profiles and tests pairs of calls on one guest. Every command searches through this class, and
 * only chooses the pairs and their hints. No failure ends a search or goes unreported.
 */
public final class PairSearch {
  private final JobRunner runner;
  private final boolean silentBugs;
  private final Listener listener;
  private final List<Job.Option> options;
  private @Nullable CallPair comparedPair;
  private @Nullable InOrderOutcomes inOrder;

  /** Follows a search. */
  public interface Listener {
    /** How many reorder tests have run, in all guests. */
    long tests();

    /** The guest is clean, and free for triage. */
    void failed(Failure failure);

    /** Whether it has no use for a failure like this, which then need not be confirmed. */
    default boolean knows(Failure suspected) {
      return false;
    }

    /** The search of a program is about to profile this pair of so many, counted from 1. */
    default void profiling(int pair, int pairs) {}

    default void profiled(CallPair pair, PairProfile profile) {}

    /** Comes before {@link #failed}, if the test failed. */
    default void tested(CallPair pair, Hint hint, JobResult result) {}

    /** A call that ran in order filled a buffer, so only its start can be searched. */
    default void truncated() {}

    /** Whether to start no more tests. */
    default boolean isOver() {
      return false;
    }
  }

  /** {@code options} go to every job of a pair. */
  public PairSearch(
      JobRunner runner, boolean silentBugs, Listener listener, Job.Option... options) {
    this.runner = runner;
    this.silentBugs = silentBugs;
    this.listener = listener;
    this.options = List.of(options);
  }

  public boolean isOver() {
    return listener.isOver();
  }

  void announceProfile(int pair, int pairs) {
    listener.profiling(pair, pairs);
  }

  public JobResult runInOrder(TestProgram program, Job.Option... collect) {
    JobResult result = runner.run(Job.sequential(program.executable(), collect));
    if (result.calls().stream().anyMatch(CallResult::truncated)) {
      listener.truncated();
    }
    runner
        .crashIn(result)
        .ifPresent(crash -> listener.failed(Failure.inOrder(crash, program, listener.tests())));
    return result;
  }

  /** The same program once more if a timer has not fired, so that it does and can be a thread. */
  public Optional<ProfiledRun> withTimersFired(TestProgram program, JobResult first) {
    return Optional.of(first)
        .filter(result -> result.deferred().missedTimer())
        .map(result -> runInOrder(program, Job.Option.PROFILE, Job.Option.PROMPT_TIMERS))
        .map(result -> new ProfiledRun(program, result));
  }

  /** The pairs of a program, given its profiled run: those of two calls, and then the others. */
  public List<CallPair> pairsOf(TestProgram program, JobResult inOrder) {
    Map<List<TestThread>, CallPair> pairs = new LinkedHashMap<>();
    Stream.concat(
            CallPair.all(program, inOrder.slots()).stream(),
            Stream.concat(
                    Stream.of(new ProfiledRun(program, inOrder)),
                    withTimersFired(program, inOrder).stream())
                .flatMap(ProfiledRun::deferredPairs))
        .forEach(pair -> pairs.putIfAbsent(pair.threads(), pair));
    return List.copyOf(pairs.values());
  }

  /** See {@link CallPair#profile}. */
  public List<PairProfile> profile(CallPair pair, Job.Option... more) {
    List<PairProfile> profiles =
        pair.profile(
            runner, (plan, crash) -> crashed(new Scenario(pair, plan), crash), optionsAnd(more));
    profiles.forEach(profile -> listener.profiled(pair, profile));
    return profiles;
  }

  /** Runs the hints in their order, and returns the report of each that ran. */
  public List<TestReport> test(CallPair pair, List<Hint> hints) {
    List<TestReport> reports = new ArrayList<>();
    run(
        pair,
        hints.stream().map(Hint::plan).toList(),
        result -> {
          listener.tested(pair, hints.get(reports.size()), result);
          reports.add(result.test());
        });
    return reports;
  }

  /** Runs the hints that the shortlist picks, round by round, and returns them. */
  public List<Hint> test(CallPair pair, Shortlist shortlist) {
    List<Hint> tested = new ArrayList<>();
    for (List<Hint> round = shortlist.nextRound();
        !round.isEmpty() && !isOver();
        round = shortlist.nextRound()) {
      List<TestReport> reports = test(pair, round);
      for (int i = 0; i < reports.size(); i++) {
        shortlist.record(round.get(i), reports.get(i));
        tested.add(round.get(i));
      }
    }
    return tested;
  }

  /** Runs plans that reorder nothing, in search of a plain race. */
  public void interleave(CallPair pair, List<Plan> plans) {
    run(pair, plans, result -> {});
  }

  private void run(CallPair pair, List<Plan> plans, Consumer<JobResult> onResult) {
    Job.Option[] all = optionsAnd();
    List<Job> jobs = plans.stream().map(plan -> pair.job(plan, all)).toList();
    int next = 0;
    boolean repeatsHelp = true;
    while (next < jobs.size() && !isOver()) {
      // What has run is always looked at, since a crash is the last result of its batch.
      for (JobResult first : runner.runSome(jobs.subList(next, jobs.size()))) {
        JobResult result = first;
        if (repeatsHelp && !first.test().effective() && !isOver()) {
          result = runner.undisturbed(jobs.get(next), first, 1);
          // Twice in a row is the pair's own doing, and such tests are slow.
          repeatsHelp = !result.test().disturbed();
        }
        onResult.accept(result);
        judge(new Scenario(pair, plans.get(next)), jobs.get(next++), result);
      }
    }
  }

  private void judge(Scenario scenario, Job job, JobResult result) {
    if (!result.survived()) {
      crashed(scenario, runner.crashOf(result));
    } else if (silentBugs) {
      InOrderOutcomes outcomes = inOrderOutcomesOf(scenario.pair());
      Function<Anomaly, Failure> failure = one -> Failure.of(one, scenario, listener.tests());
      outcomes
          .suspect(scenario.plan(), job, result)
          .filter(suspect -> !listener.knows(failure.apply(suspect)))
          .flatMap(suspect -> outcomes.confirm(result))
          .map(failure)
          .ifPresent(listener::failed);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Comparing two programs would cost more than it saves.
  private InOrderOutcomes inOrderOutcomesOf(CallPair pair) {
    if (inOrder == null || comparedPair != pair) {
      inOrder =
          new InOrderOutcomes(
              pair, runner, (plan, crash) -> crashed(new Scenario(pair, plan), crash));
      comparedPair = pair;
    }
    return inOrder;
  }

  private void crashed(Scenario scenario, Crash crash) {
    listener.failed(Failure.of(crash, scenario, listener.tests()));
  }

  private Job.Option[] optionsAnd(Job.Option... more) {
    return Stream.concat(options.stream(), Stream.of(more)).distinct().toArray(Job.Option[]::new);
  }
}
