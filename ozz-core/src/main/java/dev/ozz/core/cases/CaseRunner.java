package dev.ozz.core.cases;

import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.reproduce.ProgramReproducer;
import dev.ozz.core.reproduce.Replay;
import dev.ozz.core.reproduce.Reproduction;
import dev.ozz.core.reproduce.SearchLimits;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Searches a known bug's program on the kernel with the bug, and replays the finding on the fixed
 * one.
 */
public record CaseRunner(
    CaseList list, TargetOpener opener, KernelSpec base, List<String> drops, Workdir workdir) {
  private static final String SECOND_BUG = "second-bug";

  /**
   * How one case came out.
   *
   * @param withFix the outcome of replaying the finding there, or {@code second-bug}
   * @param secondBug the missing barrier that the fixed kernel still has
   */
  public record Result(
      Reproduction search,
      @Nullable FindingFolder finding,
      @Nullable String withFix,
      @Nullable FindingFolder secondBug,
      boolean asExpected) {}

  public Result run(BugCase one, Program program) {
    Reproduction found = search(open(one, one.bug()), one, program);
    FindingFolder best = first(found);
    MissingBarrier missing = best == null ? null : best.readFinding().reordering();
    if (best == null || missing == null) {
      return new Result(found, best, null, null, one.agreesWith(null));
    }
    Target fixed = open(one, one.fix());
    Reproduction.Outcome outcome = replay(best, fixed);
    boolean stillFails =
        outcome == Reproduction.Outcome.REPRODUCED || outcome == Reproduction.Outcome.OTHER_CRASH;
    FindingFolder second = stillFails ? first(search(fixed, one, program)) : null;
    MissingBarrier other = second == null ? null : second.readFinding().reordering();
    boolean isAnother =
        other != null && !other.barrier().function().equals(missing.barrier().function());
    boolean fixHolds = isAnother || outcome == Reproduction.Outcome.NOT_REPRODUCED;
    return new Result(
        found,
        best,
        isAnother ? SECOND_BUG : outcome.toString(),
        second,
        one.agreesWith(missing) && fixHolds);
  }

  private static @Nullable FindingFolder first(Reproduction result) {
    return result.findings().stream().findFirst().orElse(null);
  }

  private Target open(BugCase one, BugCase.@Nullable Changes given) {
    BugCase.Changes changes = Objects.requireNonNullElse(given, BugCase.Changes.NONE);
    List<String> dropped = Stream.concat(drops.stream(), changes.dropBarrier().stream()).toList();
    return opener.open(list.kernel(base, one, changes), DroppedBarriers.parse(dropped));
  }

  private Reproduction search(Target target, BugCase one, Program program) {
    try (JobRunner runner = target.start()) {
      return new ProgramReproducer(
              List.of(program),
              runner,
              triageOf(target),
              !Boolean.FALSE.equals(one.silentBugs()),
              SearchLimits.NONE,
              opener.progress())
          .run();
    }
  }

  private Reproduction.Outcome replay(FindingFolder finding, Target target) {
    try (JobRunner runner = target.start()) {
      return new Replay(finding, runner, target.sites(), triageOf(target))
          .run(TriageQueue.DEFAULT_RUNS, SearchLimits.NONE)
          .outcome();
    }
  }

  private TriageQueue triageOf(Target target) {
    return new TriageQueue(target, workdir, TriageQueue.Options.DEFAULT, opener.progress());
  }
}
