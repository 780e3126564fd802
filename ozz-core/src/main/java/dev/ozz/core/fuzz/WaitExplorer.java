package dev.ozz.core.fuzz;

import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Program;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Builds the programs that a lost wake-up needs: a queue that is empty or full, a call that waits
 * on it, and then the call that wakes it.
 */
final class WaitExplorer {
  private static final int TRIES_PER_KIND = 3;
  private static final int CONTINUATIONS = 48;
  private static final int MAX_REPEATS = 16;

  /** A socket takes hundreds of messages before it is full. */
  private static final int MAX_SENDS = 512;

  private static final Pattern SENDS = Pattern.compile("write|send|splice|tee|msgsnd");

  private final InOrderRuns runs;
  private final ProgramGenerator generator;
  private final PairFinder finder;
  private final Consumer<InOrderRuns.Run> onCoverage;
  private final VisitCounts kinds = new VisitCounts();
  private final NewestFirst<Program> waiting = new NewestFirst<>();

  WaitExplorer(
      InOrderRuns runs,
      ProgramGenerator generator,
      PairFinder finder,
      Consumer<InOrderRuns.Run> onCoverage) {
    this.runs = runs;
    this.generator = generator;
    this.finder = finder;
    this.onCoverage = onCoverage;
  }

  /** Takes a new corpus program, whose last call may wait, or may fill a queue. */
  void add(Program program) {
    long kind = program.calls().stream().map(call -> call.syscall().name()).toList().hashCode();
    if (!lastOf(program).used().isEmpty() && kinds.of(kind) < TRIES_PER_KIND) {
      kinds.add(kind);
      waiting.add(program);
    }
  }

  /** False if no program waits. */
  boolean explore() {
    Optional<Program> next = waiting.poll();
    next.flatMap(this::endingAsleep).ifPresent(this::findWakers);
    return next.isPresent();
  }

  /**
   * The program itself if its last call sleeps, or one in which that call first fills its queue.
   */
  private Optional<Program> endingAsleep(Program program) {
    Call last = lastOf(program);
    Optional<CallResult> once = lastResultOf(program);
    if (once.filter(CallResult::sleeps).isPresent()) {
      return Optional.of(program);
    }
    if (once.filter(CallResult::succeeded).isEmpty()
        || !last.defined().isEmpty()
        || program.size() + 2 > Program.MAX_CALLS) {
      return Optional.empty();
    }
    int fits = 1;
    int blocks = SENDS.matcher(last.syscall().baseName()).find() ? MAX_SENDS : MAX_REPEATS;
    if (!sleepsWhenMade(program, blocks)) {
      return Optional.empty();
    }
    while (blocks - fits > 1) {
      int middle = (fits + blocks) / 2;
      if (sleepsWhenMade(program, middle)) {
        blocks = middle;
      } else {
        fits = middle;
      }
    }
    return Optional.of(program.repeatingLast().with(program.size() - 1, repeated(last, fits)));
  }

  private boolean sleepsWhenMade(Program program, int times) {
    return lastResultOf(program.with(program.size() - 1, repeated(lastOf(program), times)))
        .filter(CallResult::sleeps)
        .isPresent();
  }

  private void findWakers(Program program) {
    int sleeper = program.size() - 1;
    Set<String> wakers = new HashSet<>();
    List<Program> longer = generator.continuations(program, CONTINUATIONS);
    for (InOrderRuns.Run run : runs.runAll(longer, InOrderRuns.forEdges(true))) {
      onCoverage.accept(run);
      if (run.result().calls().get(sleeper).status() == CallResult.Status.BLOCKED
          && wakers.add(lastOf(run.program()).syscall().name())) {
        runs.run(run.program(), finder.options(Job.Option.HURRIED)).ifPresent(finder::offerPairs);
      }
    }
  }

  private Optional<CallResult> lastResultOf(Program program) {
    return runs.run(program, Job.Option.HURRIED)
        .map(run -> run.result().calls().get(program.size() - 1));
  }

  private static Call repeated(Call call, int times) {
    return call.withProperties(new Call.Properties(0, false, times - 1));
  }

  private static Call lastOf(Program program) {
    return program.calls().get(program.size() - 1);
  }
}
