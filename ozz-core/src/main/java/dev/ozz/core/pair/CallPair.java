package dev.ozz.core.pair;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Pause;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.TestThread;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.PieceResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two threads of a program. Each is a call, or a piece of deferred work that a call causes.
 *
 * @param assumed the results that the first call has not yet made when later calls need them
 * @param move where the threads trade CPUs in every job of this pair, if anywhere
 */
public record CallPair(
    TestProgram program,
    TestThread thread0,
    TestThread thread1,
    Map<Integer, Long> assumed,
    Plan.@Nullable Point move) {
  /** The pair, given the result slots that a sequential run of the program filled. */
  public static CallPair of(
      TestProgram program, TestThread first, TestThread second, Map<Integer, Long> slots) {
    Map<Integer, Long> assumed = new HashMap<>(slots);
    assumed.keySet().retainAll(Resources.passed(program.executable(), first.call(), second.call()));
    return new CallPair(program, first, second, assumed, null);
  }

  /** The same for two calls. */
  public static CallPair of(TestProgram program, int first, int second, Map<Integer, Long> slots) {
    return of(program, TestThread.ofCall(first), TestThread.ofCall(second), slots);
  }

  /** Every pair of calls, the later calls first. */
  public static List<CallPair> all(TestProgram program, Map<Integer, Long> slots) {
    List<CallPair> pairs = new ArrayList<>();
    for (int second = program.executable().calls().size() - 1; second > 0; second--) {
      for (int first = second - 1; first >= 0; first--) {
        pairs.add(of(program, first, second, slots));
      }
    }
    return pairs;
  }

  /** The call of thread 0. */
  public int first() {
    return thread0.call();
  }

  /** The call of thread 1, which may be the same, or the teardown. */
  public int second() {
    return thread1.call();
  }

  public List<TestThread> threads() {
    return List.of(thread0, thread1);
  }

  public boolean isDeferred() {
    return thread0.isDeferred() || thread1.isDeferred();
  }

  /** Those of the program's own calls that the pair needs, in order. */
  public List<Integer> ownCalls() {
    return Stream.of(first(), second()).distinct().filter(call -> call < program.size()).toList();
  }

  /** The same threads in another program, which has {@link #ownCalls} at {@code places}. */
  public CallPair in(TestProgram other, List<Integer> places, Map<Integer, Long> slots) {
    UnaryOperator<TestThread> moved =
        thread -> {
          int index = ownCalls().indexOf(thread.call());
          return thread.withCall(index < 0 ? other.size() : places.get(index));
        };
    return of(other, moved.apply(thread0), moved.apply(thread1), slots).moving(move);
  }

  /** The same, after a sequential run if its calls pass results. */
  public CallPair in(TestProgram other, List<Integer> places, JobRunner runner) {
    CallPair pair = in(other, places, Map.of());
    return Resources.passed(other.executable(), pair.first(), pair.second()).isEmpty()
        ? pair
        : in(
            other,
            places,
            runner.run(Job.sequential(other.executable(), Job.Option.HURRIED)).slots());
  }

  /** Such a pair seldom gets far in any order but its own. */
  public boolean passesResources() {
    return !assumed.isEmpty() && (!thread0.isDeferred() || starvesOthers());
  }

  /** Whether its threads may be made to trade CPUs. Deferred work stays where it is. */
  public boolean mayMove() {
    return !passesResources() && !isDeferred();
  }

  /**
   * Whether a call between the two needs a result of {@code first}. It will run ahead of the pair
   * and fail, so a sequential run says little about what the two share.
   */
  public boolean starvesOthers() {
    return !Resources.passed(program.executable(), first(), second() - 1).isEmpty();
  }

  public int call(int thread) {
    return threads().get(thread).call();
  }

  public CallPair moving(Plan.@Nullable Point where) {
    return new CallPair(program, thread0, thread1, assumed, where);
  }

  /** The plan as a guest gets it. */
  public Plan withMove(Plan plan) {
    if (move == null) {
      return plan;
    }
    List<Plan.Point> points = Stream.concat(plan.points().stream(), Stream.of(move)).toList();
    return new Plan(plan.firstThread(), points, plan.requests());
  }

  public Job job(Plan plan, Job.Option... options) {
    return Job.test(program.executable(), thread0, thread1, withMove(plan), options)
        .assuming(assumed);
  }

  public List<Job> jobs(List<Plan> plans) {
    return plans.stream().map(this::job).toList();
  }

  /**
   * Profiles the pair with each call first, and then with each {@link Pause}. A run that crashes
   * gives no profile.
   */
  public List<PairProfile> profile(
      JobRunner runner, BiConsumer<Plan, Crash> onCrash, Job.Option... more) {
    Job.Option[] options =
        Stream.concat(Stream.of(Job.Option.PROFILE), Stream.of(more)).toArray(Job.Option[]::new);
    List<PairProfile> profiles = new ArrayList<>();
    List<Plan> inTurn = List.of(Plan.inTurn(0), Plan.inTurn(1));
    runEach(
        inTurn,
        Function.identity(),
        options,
        runner,
        onCrash,
        (plan, result) -> profiles.add(profileIn(plan, result)));
    runEach(
        Pause.of(profiles),
        Pause::plan,
        options,
        runner,
        onCrash,
        (pause, result) ->
            pause.profile(trace(result, 0), trace(result, 1)).ifPresent(profiles::add));
    return profiles;
  }

  private <T> void runEach(
      List<T> choices,
      Function<T, Plan> planOf,
      Job.Option[] options,
      JobRunner runner,
      BiConsumer<Plan, Crash> onCrash,
      BiConsumer<T, JobResult> onSurvival) {
    List<Job> jobs = choices.stream().map(one -> job(planOf.apply(one), options)).toList();
    List<JobResult> results = runner.runAll(jobs);
    for (int i = 0; i < jobs.size(); i++) {
      T choice = choices.get(i);
      // Every hint of the pair would be lost with its profile.
      JobResult result = runner.undisturbed(jobs.get(i), results.get(i), 1);
      if (result.survived()) {
        onSurvival.accept(choice, result);
      } else {
        onCrash.accept(planOf.apply(choice), runner.crashOf(result));
      }
    }
  }

  /** What the two calls did in a profiled run of {@code plan}, up to their end or a crash. */
  public PairProfile profileIn(Plan plan, JobResult result) {
    return new PairProfile(plan.firstThread(), trace(result, 0), trace(result, 1));
  }

  /** What a thread did in a job of this pair. It is empty if a piece never came. */
  public Trace trace(JobResult result, int thread) {
    return new Trace(
        threads().get(thread).isDeferred()
            ? result.deferred().pieces().stream()
                .filter(one -> one.placement() == PieceResult.Placement.AS_THREAD)
                .filter(one -> one.thread() == thread)
                .findFirst()
                .map(PieceResult::events)
                .orElse(List.of())
            : result.call(call(thread)).events());
  }
}
