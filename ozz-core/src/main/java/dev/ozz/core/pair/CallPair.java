package dev.ozz.core.pair;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Pause;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Plan;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Two calls of a program that run as threads 0 and 1.
 *
 * @param assumed the results that {@code first} has not yet made when later calls need them
 * @param move where the threads trade CPUs in every job of this pair, if anywhere
 */
public record CallPair(
    TestProgram program,
    int first,
    int second,
    Map<Integer, Long> assumed,
    Plan.@Nullable Point move) {
  /** The pair, given the result slots that a sequential run of the program filled. */
  public static CallPair of(TestProgram program, int first, int second, Map<Integer, Long> slots) {
    Map<Integer, Long> assumed = new HashMap<>(slots);
    assumed.keySet().retainAll(Resources.passed(program.executable(), first, second));
    return new CallPair(program, first, second, assumed, null);
  }

  /** The pair, after a sequential run if its calls pass results. */
  public static CallPair of(TestProgram program, int first, int second, JobRunner runner) {
    boolean passes = !Resources.passed(program.executable(), first, second).isEmpty();
    return of(
        program,
        first,
        second,
        passes ? runner.run(Job.sequential(program.executable())).slots() : Map.of());
  }

  /** Every pair of a program, the later calls first. */
  public static List<CallPair> all(TestProgram program, Map<Integer, Long> slots) {
    List<CallPair> pairs = new ArrayList<>();
    for (int second = program.executable().calls().size() - 1; second > 0; second--) {
      for (int first = second - 1; first >= 0; first--) {
        pairs.add(of(program, first, second, slots));
      }
    }
    return pairs;
  }

  /** Such a pair seldom gets far in any order but its own. */
  public boolean passesResources() {
    return !assumed.isEmpty();
  }

  /**
   * Whether a call between the two needs a result of {@code first}. It will run ahead of the pair
   * and fail, so a sequential run says little about what the two share.
   */
  public boolean starvesOthers() {
    return !Resources.passed(program.executable(), first, second - 1).isEmpty();
  }

  public int call(int thread) {
    return thread == 0 ? first : second;
  }

  public CallPair moving(Plan.@Nullable Point where) {
    return new CallPair(program, first, second, assumed, where);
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
    return Job.test(program.executable(), first, second, withMove(plan), options).assuming(assumed);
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
        (plan, result) ->
            profiles.add(
                new PairProfile(plan.firstThread(), trace(result, first), trace(result, second))));
    runEach(
        Pause.of(profiles),
        Pause::plan,
        options,
        runner,
        onCrash,
        (pause, result) ->
            pause.profile(trace(result, first), trace(result, second)).ifPresent(profiles::add));
    return profiles;
  }

  private <T> void runEach(
      List<T> choices,
      Function<T, Plan> planOf,
      Job.Option[] options,
      JobRunner runner,
      BiConsumer<Plan, Crash> onCrash,
      BiConsumer<T, JobResult> onSurvival) {
    Iterator<JobResult> results =
        runner
            .runAll(choices.stream().map(one -> job(planOf.apply(one), options)).toList())
            .iterator();
    for (T choice : choices) {
      JobResult result = results.next();
      if (result.survived()) {
        onSurvival.accept(choice, result);
      } else {
        onCrash.accept(planOf.apply(choice), runner.crashOf(result));
      }
    }
  }

  /** What the two calls do under {@code plan}, up to their end or a crash. */
  public PairProfile profileOf(Plan plan, JobRunner runner) {
    JobResult result = runner.run(job(plan, Job.Option.PROFILE));
    return new PairProfile(plan.firstThread(), trace(result, first), trace(result, second));
  }

  private static Trace trace(JobResult result, int call) {
    return new Trace(result.calls().get(call).events());
  }
}
