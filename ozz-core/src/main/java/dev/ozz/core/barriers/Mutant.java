package dev.ozz.core.barriers;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Outlook;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.HintRun;
import dev.ozz.core.target.Subject;
import dev.ozz.core.triage.Triage;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.workdir.FindingFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tests one pair of calls on a kernel that lacks one barrier. */
final class Mutant implements HintRun.Listener {
  private static final int MAX_HINTS = 16;
  private static final int FEW_HINTS = 4;

  private final BarrierSearch.Setup setup;
  private final Barrier barrier;
  private final JobRunner runner;
  private final Set<String> heard;
  private final List<Failure> failures = new ArrayList<>();

  /** {@code heard} holds what has been judged already, on any guest. */
  Mutant(BarrierSearch.Setup setup, Barrier barrier, JobRunner runner, Set<String> heard) {
    this.setup = setup;
    this.barrier = barrier;
    this.runner = runner;
    this.heard = heard;
  }

  /** Returns the findings that it made, whether or not they are this barrier's. */
  List<FindingFolder> test(BarrierPairs.Lead lead, List<PairProfile> profiles, boolean thoroughly) {
    List<Hint> all = Hints.across(profiles, barrier.sites());
    List<Hint> hints =
        Stream.concat(
                all.stream()
                    .filter(hint -> !hint.doubtful())
                    .limit(thoroughly ? MAX_HINTS : FEW_HINTS),
                all.stream()
                    .filter(hint -> thoroughly && hint.prospect().outlook() == Outlook.DOUBTFUL)
                    .limit(FEW_HINTS))
            .toList();
    if (hints.isEmpty()) {
      return List.of();
    }
    barrier.notePair();
    HintRun run = new HintRun(lead.program(), lead.pair(), runner, setup.silentBugs());
    runner.dropping(barrier.sites(), () -> run.run(hints, this));
    List<FindingFolder> findings = new ArrayList<>();
    for (Failure failure : failures) {
      if (barrier.status() != Barrier.Status.NEEDED) {
        judge(failure, findings);
      }
    }
    return findings;
  }

  @Override
  public long tested(Hint hint, JobResult result) {
    return barrier.noteTest(result.test().effective());
  }

  @Override
  public boolean failed(Failure failure) {
    if (heard.add(barrier.name() + failure.cause())) {
      failures.add(failure);
    }
    return true;
  }

  /** A crash is this barrier's only if the same test is quiet with the barrier in. */
  private void judge(Failure failure, List<FindingFolder> findings) {
    if (Triage.comesBack(failure, runner)) {
      if (heard.add(failure.crash().signature())) {
        judge(setup.subject(), failure).ifPresent(findings::add);
      }
      return;
    }
    Subject weakened = setup.subject().lacking(barrier.name());
    runner.dropping(barrier.sites(), () -> judge(weakened, failure).ifPresent(findings::add));
    findings.stream()
        .filter(folder -> isProof(folder.readFinding()))
        .findFirst()
        .ifPresent(barrier::noteNeeded);
  }

  private boolean isProof(Finding finding) {
    return finding.verdict() == Verdict.REORDERING
        && finding.kernel().dropBarrier().contains(barrier.name());
  }

  private Optional<FindingFolder> judge(Subject subject, Failure failure) {
    return new Triage(subject, Triage.DEFAULT_RUNS)
        .judge(failure, runner)
        .map(setup.workdir()::save);
  }
}
