package dev.ozz.core.vm;

import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Plan;
import dev.ozz.syzlang.exec.Executable;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a program, from clean process state.
 *
 * @param order the indexes of the calls to make, each at most once
 * @param pair the two neighbours in {@code order} that run as threads 0 and 1, if any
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
    /** Apply only the job's own overrides, and not those that the guest was started with. */
    ONLY_OWN_OVERRIDES
  }

  /** {@code order.get(position)} is thread 0, and the call after it is thread 1. */
  public record Pair(int position, Plan plan) {}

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

  /** The other calls before {@code second} in order, then the pair, then the rest. */
  public static Job test(Executable program, int first, int second, Plan plan, Option... options) {
    if (first < 0 || first >= second || second >= program.calls().size()) {
      throw new IllegalArgumentException("no such pair of calls: " + first + ", " + second);
    }
    List<Integer> order =
        IntStream.range(0, program.calls().size())
            .filter(call -> call != first)
            .flatMap(call -> call == second ? IntStream.of(first, second) : IntStream.of(call))
            .boxed()
            .toList();
    Pair pair = new Pair(second - 1, plan);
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
