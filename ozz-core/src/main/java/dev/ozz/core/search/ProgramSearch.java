package dev.ozz.core.search;

import dev.ozz.core.base.Progress;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Schedules;
import dev.ozz.core.model.Plan;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.reproduce.Reproduction;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.triage.Triage;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tries the hints of one program in rank order, until one shows a missing barrier. */
public final class ProgramSearch {
  private static final int MAX_INTERLEAVINGS = 128;

  private final Program program;
  private final JobRunner runner;
  private final Triage triage;
  private final Workdir workdir;
  private final Progress progress;
  private final boolean silentBugs;
  private final Map<List<Integer>, Integer> testsByPair = new HashMap<>();
  private final Set<String> judged = new HashSet<>();
  private final Set<FindingFolder> folders = new LinkedHashSet<>();
  private @Nullable Finding best;
  private long tests;
  private long testsInPair;
  private int hintRank;
  private boolean reached;

  public ProgramSearch(
      Program program,
      JobRunner runner,
      Triage triage,
      Workdir workdir,
      Progress progress,
      boolean silentBugs) {
    this.silentBugs = silentBugs;
    this.program = program;
    this.runner = runner;
    this.triage = triage;
    this.workdir = workdir;
    this.progress = progress;
  }

  public Reproduction run() {
    Executable executable = Lowering.lower(program);
    JobResult inOrder = runner.run(Job.sequential(executable, Job.Option.PROFILE));
    if (!inOrder.survived()) {
      judge(Failure.inOrder(runner.crashOf(inOrder), program, 0), 0, 0);
    }
    if (best == null) {
      tryHints(executable, inOrder);
    }
    for (CallPair pair : CallPair.all(executable, inOrder.slots())) {
      if (best == null && !pair.passesResources()) {
        tryInterleavings(pair);
      }
    }
    List<FindingFolder> findings = List.copyOf(folders);
    if (best == null) {
      Reproduction.Outcome outcome =
          reached ? Reproduction.Outcome.NOT_REPRODUCED : Reproduction.Outcome.NOT_REACHED;
      return new Reproduction(outcome, 1, 0, tests, 0, findings, List.of());
    }
    Finding.Replays replays = best.replays();
    return new Reproduction(
        Reproduction.Outcome.REPRODUCED,
        replays.runs(),
        replays.hits(),
        tests,
        testsInPair,
        findings,
        List.of(),
        hintRank);
  }

  /** Code with all its barriers has no hints, and may still hold a plain race. */
  private void tryInterleavings(CallPair pair) {
    List<Plan> plans =
        Schedules.withOneSwitch(pair.profile(runner)).stream()
            .filter(plan -> !plan.points().isEmpty())
            .limit(MAX_INTERLEAVINGS)
            .toList();
    runner
        .firstHit(pair.jobs(plans), runner::crashIn)
        .ifPresent(hit -> crashedInOrder(pair, plans.get(hit.index()), hit.crash()));
  }

  private void crashedInOrder(CallPair pair, Plan plan, Crash crash) {
    judge(Failure.interleaved(crash, new Scenario(program, pair, plan), tests), 0, 0);
  }

  private void tryHints(Executable executable, JobResult inOrder) {
    List<PairHints> pairs =
        PairHints.ofProgram(executable, inOrder.slots(), runner, this::crashedInOrder);
    tryHints(pairs, HintOrder.Stage.PROMISING, HintOrder.Stage.DEPENDENT, HintOrder.Stage.DOUBTFUL);
    if (!foundReordering()) {
      List<PairHints> moved =
          PairHints.withMoves(executable, inOrder, runner, this::crashedInOrder);
      tryHints(moved, HintOrder.Stage.PROMISING, HintOrder.Stage.DOUBTFUL);
    }
    tryHints(pairs, HintOrder.Stage.FUTILE);
  }

  private void tryHints(List<PairHints> pairs, HintOrder.Stage... stages) {
    for (HintOrder.Stage stage : stages) {
      for (HintOrder.Item item : HintOrder.of(pairs, stage)) {
        if (foundReordering()) {
          return;
        }
        progress.status("Trying hints: " + tests);
        tryHints(item.all(), item.hints());
      }
    }
  }

  private void tryHints(PairHints all, List<Hint> hints) {
    CallPair pair = all.pair();
    List<Integer> calls = List.of(pair.first(), pair.second());
    HintRun.Listener listener =
        new HintRun.Listener() {
          @Override
          public long tested(Hint hint, JobResult result) {
            testsByPair.merge(calls, 1, Integer::sum);
            reached |= result.test().pointsFired() > 0;
            return ++tests;
          }

          @Override
          public boolean failed(Failure failure) {
            judge(
                failure,
                testsByPair.getOrDefault(calls, 0),
                all.hints().indexOf(failure.hint()) + 1);
            return !foundReordering();
          }
        };
    new HintRun(program, pair, runner, silentBugs).run(hints, listener);
  }

  private void judge(Failure failure, int inPair, int rank) {
    if (!judged.add(failure.cause() + failure.silent())) {
      return;
    }
    progress.status("Judging " + failure.crash().title());
    Optional<FullFinding> full = triage.judge(failure, runner);
    if (full.isEmpty()) {
      return;
    }
    folders.add(workdir.save(full.get()));
    Finding finding = full.get().finding();
    if (finding.verdict() == Verdict.REORDERING
        || (best == null && finding.verdict() != Verdict.FLAKY)) {
      best = finding;
      testsInPair = inPair;
      hintRank = rank;
    }
  }

  private boolean foundReordering() {
    return best != null && best.verdict() == Verdict.REORDERING;
  }
}
