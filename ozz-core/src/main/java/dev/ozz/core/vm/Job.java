package dev.ozz.core.vm;

import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Plan;
import dev.ozz.core.model.TestThread;
import dev.ozz.syzlang.exec.Executable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a program, from clean process state.
 *
 * @param order the indexes of the calls to make, each at most once. The teardown follows them,
 *     unless it is among them or the process is kept.
 * @param pair the threads of the test, if there is one
 * @param assumed values for result slots that no call has filled yet
 * @param overrides on top of those that the guest applies to every job
 * @param patience how long a sleeping call is waited for before it counts as blocked
 */
public record Job(
    Executable program,
    List<Integer> order,
    @Nullable Pair pair,
    Set<Option> options,
    Map<Integer, Long> assumed,
    List<BarrierOverride> overrides,
    Duration patience) {

  /** What to collect, and how to run. With a pair, only its two calls are collected from. */
  public enum Option {
    COVERAGE,
    /** KCOV's comparison operands. Excludes {@link #COVERAGE}. */
    COMPARISONS,
    PROFILE,
    /** Let KASAN record where objects are allocated and freed, for its report. Slower. */
    STACKS,
    /** Leave the process as it is for the next job; for programs that reset their own state. */
    KEEP_PROCESS,
    /** Run the calls before the pair again, although the last job has done the same. */
    OWN_SET_UP,
    /** The job may end with its pair, without the later calls and without result slots. */
    PAIR_ONLY,
    /** Without a pair, profiles also list plain accesses to the call's own stack, with no size. */
    OWN_STACK,
    /** No sleeper counts as blocked while a timer or an RCU callback is on its way. */
    AWAIT_TIMERS,
    /** Start a tick later, and on another day, so that every time that the job sees is new. */
    LATER,
    /**
     * Without a pair, the timers that a call has armed fire before the next, up to 32 seconds
     * ahead.
     */
    PROMPT_TIMERS,
    /** Wait for no timer, no RCU callback and no work of the teardown, as a test never does. */
    HURRIED,
    /** Apply only the job's own overrides, and not those that the guest was started with. */
    ONLY_OWN_OVERRIDES
  }

  /** Thread 0's call is {@code order.get(position)}. Thread 1's is the same or the next. */
  public record Pair(int position, TestThread first, TestThread second, Plan plan) {
    int calls() {
      return first.call() == second.call() ? 1 : 2;
    }
  }

  public Job {
    order = List.copyOf(order);
    options = Set.copyOf(options);
    assumed = Map.copyOf(assumed);
    overrides = List.copyOf(overrides);
  }

  /** Whether a program is within the executor's limits. A guest refuses any other as bad input. */
  public static boolean fits(Executable program) {
    return JobEncoder.fits(program);
  }

  /** Every call, in the program's order. */
  public static Job sequential(Executable program, Option... options) {
    List<Integer> all = IntStream.range(0, program.calls().size()).boxed().toList();
    return new Job(program, all, null, Set.of(options), Map.of(), List.of(), Duration.ZERO);
  }

  /** The ways in which a program runs in order, which differ in when its timers fire. */
  public static List<Job> sequentialWays(Executable program) {
    return List.of(
        sequential(program, Option.HURRIED),
        sequential(program),
        sequential(program, Option.PROMPT_TIMERS));
  }

  /** A test of two calls. */
  public static Job test(Executable program, int first, int second, Plan plan, Option... options) {
    return test(program, TestThread.ofCall(first), TestThread.ofCall(second), plan, options);
  }

  /** The other calls before {@code second}'s in order, then the pair, then the rest. */
  public static Job test(
      Executable program, TestThread first, TestThread second, Plan plan, Option... options) {
    int calls = program.calls().size();
    if (!first.canPrecede(second) || second.call() > calls) {
      throw new IllegalArgumentException("no such pair of threads: " + first + ", " + second);
    }
    List<Integer> order =
        new ArrayList<>(IntStream.range(0, Math.max(calls, second.call() + 1)).boxed().toList());
    int position = Math.max(first.call(), second.call() - 1);
    order.add(position, order.remove(first.call()));
    Pair pair = new Pair(position, first, second, plan);
    return new Job(program, order, pair, Set.of(options), Map.of(), List.of(), Duration.ZERO);
  }

  public Job assuming(Map<Integer, Long> slots) {
    return new Job(program, order, pair, options, slots, overrides, patience);
  }

  public Job overriding(List<BarrierOverride> barriers) {
    return new Job(program, order, pair, options, assumed, barriers, patience);
  }

  public Job with(Option more) {
    Set<Option> all = EnumSet.of(more);
    all.addAll(options);
    return new Job(program, order, pair, all, assumed, overrides, patience);
  }

  public Job waiting(Duration limit) {
    return new Job(program, order, pair, options, assumed, overrides, limit);
  }
}
