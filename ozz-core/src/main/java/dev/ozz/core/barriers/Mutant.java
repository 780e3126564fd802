package dev.ozz.core.barriers;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Outlook;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.triage.HintRun;
import dev.ozz.core.triage.Incident;
import dev.ozz.core.triage.Triage;
import dev.ozz.core.trial.Bench;
import dev.ozz.core.trial.Subject;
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
  private final Bench bench;
  private final Set<String> heard;
  private final List<Incident> incidents = new ArrayList<>();

  /** {@code heard} holds what has been judged already, on any guest. */
  Mutant(BarrierSearch.Setup setup, Barrier barrier, Bench bench, Set<String> heard) {
    this.setup = setup;
    this.barrier = barrier;
    this.bench = bench;
    this.heard = heard;
  }

  /** Returns the findings that it made, whether or not they are this barrier's. */
  List<FindingFolder> test(Leads.Lead lead, List<PairProfile> profiles, boolean thoroughly) {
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
    HintRun run = new HintRun(lead.program(), lead.pair(), bench, setup.silentBugs());
    bench.dropping(barrier.sites(), () -> run.run(hints, this));
    List<FindingFolder> findings = new ArrayList<>();
    for (Incident incident : incidents) {
      if (barrier.status() != Barrier.Status.NEEDED) {
        judge(incident, findings);
      }
    }
    return findings;
  }

  @Override
  public long tested(Hint hint, JobResult result) {
    return barrier.noteTest(result.test().effective());
  }

  @Override
  public boolean failed(Incident incident) {
    if (heard.add(barrier.name() + incident.cause())) {
      incidents.add(incident);
    }
    return true;
  }

  /** A crash is this barrier's only if the same test is quiet with the barrier in. */
  private void judge(Incident incident, List<FindingFolder> findings) {
    if (Triage.comesBack(incident, bench)) {
      if (heard.add(incident.crash().signature())) {
        judge(setup.subject(), incident).ifPresent(findings::add);
      }
      return;
    }
    Subject weakened = setup.subject().lacking(barrier.name());
    bench.dropping(barrier.sites(), () -> judge(weakened, incident).ifPresent(findings::add));
    findings.stream()
        .filter(folder -> isProof(folder.readFinding()))
        .findFirst()
        .ifPresent(barrier::noteNeeded);
  }

  private boolean isProof(Finding finding) {
    return finding.verdict() == Verdict.REORDERING
        && finding.kernel().dropBarrier().contains(barrier.name());
  }

  private Optional<FindingFolder> judge(Subject subject, Incident incident) {
    return new Triage(subject, Triage.DEFAULT_RUNS)
        .judge(incident, bench)
        .map(setup.workdir()::save);
  }
}
