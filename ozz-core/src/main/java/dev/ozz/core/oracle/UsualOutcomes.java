package dev.ozz.core.oracle;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What the calls of a program do when a pair runs in turn. Anything else may be a silent bug. */
public final class UsualOutcomes {
  private static final String NEVER_RETURNS = "never returns";

  /** Long enough for a wake-up that is only late. */
  private static final Duration PATIENCE = Duration.ofMillis(500);

  /** By call. One whose result changes from run to run, such as a key's serial, is left out. */
  private final Map<Integer, Set<String>> usual = new TreeMap<>();

  private UsualOutcomes() {}

  public static UsualOutcomes of(CallPair pair, JobRunner runner, BiConsumer<Plan, Crash> onCrash) {
    UsualOutcomes outcomes = new UsualOutcomes();
    List<Plan> plans = List.of(Plan.inTurn(0), Plan.inTurn(0), Plan.inTurn(1), Plan.inTurn(1));
    List<JobResult> results = runner.runSome(pair.jobs(plans));
    int last = results.size() - 1;
    if (!results.get(last).survived()) {
      onCrash.accept(plans.get(last), runner.crashOf(results.get(last)));
      return outcomes;
    }
    for (int call = 0; call < pair.program().executable().calls().size(); call++) {
      int index = call;
      List<String> seen = results.stream().map(result -> outcomeOf(result, index)).toList();
      if (seen.get(0).equals(seen.get(1)) && seen.get(2).equals(seen.get(3))) {
        outcomes.usual.put(call, Set.copyOf(seen));
      }
    }
    return outcomes;
  }

  /** The first call with an unusual outcome. Triage must still rule out every interleaving. */
  public Optional<SilentBug> suspect(JobResult result) {

    return usual.entrySet().stream()
        .filter(call -> !call.getValue().contains(outcomeOf(result, call.getKey())))
        .findFirst()
        .map(call -> bug(call.getKey(), outcomeOf(result, call.getKey())));
  }

  public static boolean shows(JobResult result, SilentBug bug) {
    return result.survived() && outcomeOf(result, bug.call()).equals(bug.outcome());
  }

  /** The job, as it must be run to be sure of {@code bug}. */
  public static Job patient(Job job, @Nullable SilentBug bug) {
    return bug != null && bug.symptom() == SilentBug.Symptom.LOST_WAKE_UP
        ? job.waiting(PATIENCE)
        : job;
  }

  /** The bug in the place of a kernel's report. */
  public static Crash asCrash(SilentBug bug, String callName) {
    String what = bug.symptom() == SilentBug.Symptom.LOST_WAKE_UP ? "lost wake-up" : "wrong result";
    String title = what + " in " + callName;
    String report =
        "The kernel did not crash, but call %d %s.\n".formatted(bug.call(), bug.outcome());
    return new Crash(title, title, "", report);
  }

  private static SilentBug bug(int call, String outcome) {
    SilentBug.Symptom symptom =
        outcome.equals(NEVER_RETURNS)
            ? SilentBug.Symptom.LOST_WAKE_UP
            : SilentBug.Symptom.WRONG_RESULT;
    return new SilentBug(symptom, call, outcome);
  }

  private static String outcomeOf(JobResult result, int index) {
    CallResult call = result.calls().get(index);
    return switch (call.status()) {
      case NOT_RUN -> "does not run";
      case UNFINISHED -> NEVER_RETURNS;
      case BLOCKED, FINISHED ->
          call.errno() == 0 ? "returns " + call.value() : "fails with errno " + call.errno();
    };
  }
}
