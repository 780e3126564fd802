package dev.ozz.core.litmus;

import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs one test of the loaded module under plan after plan. */
final class PlanRunner {
  private static final int FIRST_VALUE = 3;
  private static final int RETRIES = 3;

  /** Why the harness spoiled a run. */
  private enum Fault {
    NONE,
    DEADLOCK,
    WILD_ACCESS,
    UNBALANCED,
    SLEEPS
  }

  private final Guest guest;
  private final CallPair pair;

  PlanRunner(Guest guest, int test, TranslatedTest translated) {
    this.guest = guest;
    List<ExecutableCall> calls = new ArrayList<>();
    calls.add(Calls.routine("l.reset", test, 0, 0));
    calls.add(Calls.routine("l.thread", test, 0, 0));
    calls.add(Calls.routine("l.thread", test, 1, 0));
    translated.slots().forEach(slot -> calls.add(Calls.routine("l.value", slot, 0, 0)));
    List<String> names = calls.stream().map(ExecutableCall::name).toList();
    pair =
        CallPair.of(new TestProgram.Compiled("", names, new Executable(calls, 0)), 1, 2, Map.of());
  }

  /** The two threads of the test. */
  CallPair pair() {
    return pair;
  }

  JobRunner jobRunner() {
    return new JobRunner(guest, SiteTable.of(List.of()), () -> false);
  }

  List<Run> run(List<Plan> plans) {
    List<Job> jobs =
        plans.stream()
            .map(plan -> pair.job(plan, Job.Option.PROFILE, Job.Option.KEEP_PROCESS))
            .toList();
    List<Run> runs = new ArrayList<>();
    for (JobResult first : guest.run(jobs)) {
      // An interrupt is a fence, which would hide what the plan can show.
      int repeats = ended(first) ? RETRIES : 0;
      runs.add(read(jobRunner().undisturbed(jobs.get(runs.size()), first, repeats)));
    }
    return runs;
  }

  private static boolean ended(JobResult result) {
    return result.survived() && result.calls().stream().allMatch(CallResult::succeeded);
  }

  Run read(JobResult result) {
    if (!ended(result)) {
      guest.reset();
      throw new Unsupported(
          result.ending() == JobResult.Ending.CRASHED
              ? "it crashed the guest"
              : "a thread never returned");
    }
    List<CallResult> calls = result.calls();
    long base = calls.get(0).value();
    List<CallResult> threads = calls.subList(1, FIRST_VALUE);
    List<Value> state =
        calls.stream().skip(FIRST_VALUE).map(call -> Value.decode(call.value(), base)).toList();
    int fault = (int) Math.max(threads.get(0).value(), threads.get(1).value());
    return new Run(
        threads.stream().map(call -> Step.among(call.events(), base)).toList(),
        unless(Fault.values()[fault], state),
        result.test());
  }

  private static Optional<List<Value>> unless(Fault fault, List<Value> state) {
    return switch (fault) {
      case NONE -> Optional.of(state);
      case DEADLOCK -> Optional.empty();
      case WILD_ACCESS -> throw new Unsupported("it follows a pointer to no variable");
      case UNBALANCED -> throw new Unsupported("its locks and unlocks do not match");
      case SLEEPS -> throw new Unsupported("it waits for a grace period where it may not sleep");
    };
  }
}
