package dev.ozz.core.selfcheck;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.Text;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Guests;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Refuses a kernel whose primitives or hooks the runtime would misread. A barrier that ozz does not
 * see gives false findings, and a sanitizer that is missing gives none at all.
 */
public final class SelfCheck {
  private static final String KIND = "self-check";
  private static final int RESULTS_KEPT = 400;
  private static final int WORDS_PER_JOB = 200;
  private static final int TRIES = 3;
  private static final int MOST_SHOWN = 10;

  private final Guest guest;

  private SelfCheck(Guest guest) {
    this.guest = guest;
  }

  /**
   * Checks the kernel, unless the cache says that it has passed.
   *
   * @param guests of that kernel, with no barrier dropped
   */
  public static void require(
      Kernel kernel, Supplier<Guests> guests, Cache cache, Progress progress) {
    cache.entry(
        KIND,
        kernel.identity(),
        folder -> {
          cache.trim(KIND, RESULTS_KEPT - 1);
          progress.status("checking the new kernel's primitives");
          Files.write(folder.resolve("passed"), run(kernel, guests.get()));
        });
  }

  /** Checks the kernel whatever the cache says, and returns the names of the checks, all passed. */
  public static List<String> run(Kernel kernel, Guests guests) {
    try (Guest guest = guests.start()) {
      return new SelfCheck(guest).run(kernel);
    }
  }

  private List<String> run(Kernel kernel) {
    List<Check> checks = listing().lines().map(Check::parse).toList();
    List<String> faults = new ArrayList<>();
    kcovFault().ifPresent(faults::add);
    for (int i = 0; i < checks.size(); i++) {
      Optional<String> fault = fault(checks.get(i), i);
      // An interrupt at the wrong moment spoils a run, but not every run.
      for (int tries = 1; fault.isPresent() && tries < TRIES; tries++) {
        fault = fault(checks.get(i), i);
      }
      fault.ifPresent(faults::add);
    }
    // Last, since it ends the guest; but it would explain the other faults.
    kasanFault().ifPresent(fault -> faults.add(0, fault));
    if (!faults.isEmpty()) {
      throw refusal(kernel, faults);
    }
    return checks.stream().map(Check::name).toList();
  }

  private String listing() {
    StringBuilder text = new StringBuilder();
    while (text.indexOf("\0") < 0) {
      int start = text.length();
      List<ExecutableCall> calls =
          IntStream.range(0, WORDS_PER_JOB)
              .mapToObj(word -> call("c.list", start + word * Long.BYTES))
              .toList();
      JobResult result = guest.run(Job.sequential(new Executable(calls, 0)));
      if (!result.survived()) {
        throw OzzException.environment(
            "the kernel failed before its self-check:\n"
                + Text.clean(result.console())
                + "\nCheck its patches and config.");
      }
      for (CallResult call : result.calls()) {
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
          text.append((char) (call.value() >>> shift & 0xff));
        }
      }
    }
    return text.substring(0, text.indexOf("\0"));
  }

  private Optional<String> fault(Check check, int index) {
    Executable program =
        program(call("c.set_up", 0), call("c.set_up", 1), call("c.run", index), call("c.run", -1));
    JobResult result =
        guest.run(
            Job.test(program, 2, 3, Plan.inTurn(0), Job.Option.PROFILE, Job.Option.KEEP_PROCESS));
    List<CallResult> calls = result.calls();
    if (!result.survived() || !calls.get(2).succeeded()) {
      return Optional.of(check.name() + " crashes or hangs under the runtime");
    }
    return calls.get(2).value() == 0
        ? Optional.of(check.name() + " does not reach the runtime")
        : check.fault(calls.get(2).events(), calls.get(0).value(), calls.get(1).value());
  }

  private Optional<String> kcovFault() {
    if (setUpWith(Job.Option.COVERAGE).edges().isEmpty()) {
      return Optional.of("KCOV records no coverage");
    }
    return setUpWith(Job.Option.COMPARISONS).comparisons().isEmpty()
        ? Optional.of("KCOV records no comparisons")
        : Optional.empty();
  }

  private CallResult setUpWith(Job.Option option) {
    return guest.run(Job.sequential(program(call("c.set_up", 0)), option)).calls().get(0);
  }

  private Optional<String> kasanFault() {
    JobResult result =
        guest.run(Job.sequential(program(call("c.set_up", 0), call("c.overrun", 0))));
    if (!result.console().contains("BUG: KASAN")) {
      return Optional.of("KASAN does not stop a read past the end of an object");
    }
    return result.ending() == JobResult.Ending.CRASHED
        ? Optional.empty()
        : Optional.of("panic does not reach the runtime");
  }

  private static OzzException refusal(Kernel kernel, List<String> faults) {
    String shown =
        faults.stream().limit(MOST_SHOWN).map(f -> "  " + f + "\n").collect(Collectors.joining());
    int more = faults.size() - MOST_SHOWN;
    return OzzException.environment(
        "Linux "
            + kernel.version()
            + " fails the self-check, so its findings could not be trusted:\n"
            + shown
            + (more > 0 ? "  and " + more + " more\n" : "")
            + "Use a kernel and config without the change, or extend the overlay and hooks.def"
            + " (see docs/memory-model.md).");
  }

  private static ExecutableCall call(String routine, int argument) {
    return Calls.routine(routine, argument, 0, 0);
  }

  private static Executable program(ExecutableCall... calls) {
    return new Executable(List.of(calls), 0);
  }
}
