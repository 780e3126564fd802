package dev.ozz.core.bench;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * How much slower some operations are with OEMU than on the baseline, by name.
 *
 * @param idle with no test running
 * @param armed as one thread of a test, with every access emulated
 */
public record Overheads(Map<String, GuestCosts.Spread> idle, Map<String, GuestCosts.Spread> armed) {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** A sample is the best of this many runs, since other work on the host can only slow one. */
  private static final int RUNS_PER_SAMPLE = 3;

  private record Sample(double baseline, double idle, double armed) {}

  /** The two kernels take turns, so that a change in the host's load falls on both. */
  public static Overheads measure(Guest baseline, Guest instrumented, int samples) {
    Map<String, GuestCosts.Spread> idle = new LinkedHashMap<>();
    Map<String, GuestCosts.Spread> armed = new LinkedHashMap<>();
    for (Calls.Operation operation : Calls.Operation.values()) {
      ExecutableCall timed = Calls.timing(operation, rounds(operation));
      Job alone = Job.sequential(new Executable(List.of(timed), 0));
      Executable both =
          new Executable(List.of(timed, Calls.timing(Calls.Operation.NULL_CALL, 0)), 0);
      Job paired = Job.test(both, 0, 1, Plan.inTurn(1));
      List<Sample> taken =
          Stream.generate(
                  () ->
                      new Sample(
                          cycles(baseline, alone),
                          cycles(instrumented, alone),
                          cycles(instrumented, paired)))
              .limit(samples)
              .toList();
      String name = operation.name().toLowerCase(Locale.ROOT);
      idle.put(name, GuestCosts.Spread.of(taken, one -> one.idle() / one.baseline()));
      armed.put(name, GuestCosts.Spread.of(taken, one -> one.armed() / one.baseline()));
    }
    return new Overheads(idle, armed);
  }

  /** Some milliseconds' worth, and far from the number of accesses at which a test is given up. */
  private static int rounds(Calls.Operation operation) {
    return switch (operation) {
      case NULL_CALL -> 4000;
      case STAT, OPEN_CLOSE, PIPE -> 500;
      case CREATE_DELETE, CONTEXT_SWITCH -> 150;
      case MMAP -> 25;
      case FORK -> 5;
    };
  }

  private static double cycles(Guest guest, Job job) {
    long best = Long.MAX_VALUE;
    for (JobResult result :
        guest.run(Collections.nCopies(RUNS_PER_SAMPLE, job.waiting(PATIENCE)))) {
      CallResult call = result.calls().get(0);
      // A test that was given up has run unarmed, and would look cheap.
      if (call.status() != CallResult.Status.FINISHED
          || call.errno() != 0
          || result.test().disturbed()) {
        throw OzzException.environment(
            "a timed operation did not run to its end (%s, errno %d). Try the plain smoke preset."
                .formatted(call.status(), call.errno()));
      }
      best = Math.min(best, call.value());
    }
    return best;
  }
}
