package dev.ozz.core.triage;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.crash.Symbolizer;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.oracle.Anomaly;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.pattern.Cycle;
import dev.ozz.core.pattern.PatternWriter;
import dev.ozz.core.report.Architecture;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.report.SavedTest;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.report.ThreadName;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.repro.ReproWriter;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Job;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a failure into a finding with a verdict, the smallest test that shows it, and its fix. */
public final class Triage {
  private final Target target;
  private final JobRunner runner;
  private final Consumer<Failure> others;
  private final int runs;
  private final SourceStatements statements;

  /**
   * A verdict stands if most of {@code runs} replays from a clean guest bear it out.
   *
   * @param others gets the crashes on the way that are not the one being judged
   */
  Triage(Target target, JobRunner runner, Consumer<Failure> others, int runs) {
    this.target = target;
    this.runner = runner;
    this.others = others;
    this.runs = runs;
    this.statements = new SourceStatements(target.kernel());
  }

  /**
   * Empty for a guest that fell silent once, which a busy host can cause, and for an odd outcome
   * that needs no reordering or is only that of racy counters.
   */
  Optional<FullFinding> judge(Failure failure) {
    FailureCheck check = new FailureCheck(runner, failure, others);
    Diagnosis diagnosis = new VerdictFinder(check, failure, runs).judge(this::isReturned);
    Crash crash = diagnosis.hits().isEmpty() ? failure.crash() : diagnosis.hits().get(0).crash();
    SilentBug silent = failure.silent() == null ? null : silentBugOf(diagnosis, check).orElse(null);
    boolean noise =
        failure.silent() == null
            ? diagnosis.verdict() == Verdict.FLAKY && crash.function().isEmpty()
            : silent == null;
    if (noise) {
      return Optional.empty();
    }
    TestProgram program = diagnosis.program();
    Scenario scenario = diagnosis.scenario();
    FixFinder.Fix fix = diagnosis.fix();
    Cycle cycle = null;
    String pattern = null;
    if (fix != null && scenario != null) {
      PairProfile run = check.profileOf(scenario);
      cycle = fix.gap().cycleIn(run, scenario.plan()).orElse(null);
      if (cycle != null) {
        pattern =
            PatternWriter.write(
                missingBarrier(fix), cycle, fix.gap().thread(), run, target.sites());
      }
    }
    List<DiagramRow> diagram = DiagramBuilder.of(target, diagnosis, cycle, silent);
    Finding finding =
        describe(diagnosis, crash, silent, failure.tests(), diagram).withTitles(check.titles());
    String console = new Symbolizer(target.kernel()).annotate(crash.report());
    FullFinding full = new FullFinding(finding, program.text(), program.executable(), console);
    // A run that hangs the guest is not worth another time-out.
    Set<Integer> blocking =
        silent == null && crash.function().isEmpty() ? Set.of() : blockingCalls(program, scenario);
    return Optional.of(full.withPattern(pattern).withRepro(ReproWriter.write(full, blocking)));
  }

  private Set<Integer> blockingCalls(TestProgram program, @Nullable Scenario scenario) {
    List<CallResult> calls =
        runner
            .run(
                scenario == null
                    ? Job.sequential(program.executable(), Job.Option.HURRIED)
                    : scenario.pair().job(Plan.inTurn(scenario.plan().firstThread())))
            .calls();
    return IntStream.range(0, calls.size())
        .filter(
            i ->
                calls.get(i).status() == CallResult.Status.BLOCKED
                    || calls.get(i).status() == CallResult.Status.UNFINISHED)
        .boxed()
        .collect(Collectors.toSet());
  }

  private boolean isReturned(Event access) {
    return statements.returnsAt(SiteName.of(access.site(), target.sites()).written());
  }

  private static Optional<SilentBug> silentBugOf(Diagnosis diagnosis, FailureCheck check) {
    Scenario scenario = diagnosis.scenario();
    return diagnosis.verdict() != Verdict.REORDERING || scenario == null
        ? Optional.empty()
        : check.anomalyIn(diagnosis.hits().get(0), scenario).map(Anomaly::bug);
  }

  /** Whether this test, which may be another than the failure's own, fails in the same way. */
  boolean failsAlike(Failure failure, Scenario test) {
    return new FailureCheck(runner, failure, others).fails(test);
  }

  /** The causes that a finding would be likely to name, if the failure needs its reordering. */
  List<String> likelyCauses(Failure failure, Scenario test) {
    return new VerdictFinder(new FailureCheck(runner, failure, others).quick(), failure, runs)
        .likelyGaps(test).stream()
            .map(gap -> MissingBarrier.cause(gap.kind(), likelyPlace(gap).frame()))
            .toList();
  }

  private BarrierPlace likelyPlace(Gap gap) {
    return BarrierPlace.of(
        gap, Remedy.of(gap, null, target.sites(), this::isReturned).get(0), target);
  }

  private Finding describe(
      Diagnosis diagnosis,
      Crash crash,
      @Nullable SilentBug silent,
      long tests,
      List<DiagramRow> diagram) {
    FixFinder.Fix fix = diagnosis.fix();
    Scenario scenario = diagnosis.scenario();
    SavedTest test = scenario == null ? null : SavedTest.of(scenario, target.sites());
    List<ThreadName> threads =
        test == null ? List.of() : test.threadNames(diagnosis.program().callNames());
    // A run that hangs the guest is not worth another time-out.
    if (scenario != null && (silent != null || !crash.function().isEmpty())) {
      threads = ThreadNames.of(scenario, runner);
    }
    Finding unnamed =
        new Finding(
            Finding.FORMAT,
            "",
            crash.title(),
            List.of(),
            crash.signature(),
            crash.function(),
            diagnosis.verdict(),
            tests,
            diagnosis.replays(),
            fix == null ? null : missingBarrier(fix),
            silent,
            diagnosis.program().callNames(),
            threads,
            test,
            diagram,
            target.recipe(),
            null,
            fix == null || scenario == null
                ? List.of(Architecture.values())
                : Architectures.of(fix.gap(), scenario.plan()));
    return unnamed.withId(new FindingIds(target.patches()).of(unnamed));
  }

  private static @Nullable String nameOf(@Nullable Remedy remedy) {
    return remedy == null ? null : remedy.name();
  }

  private MissingBarrier missingBarrier(FixFinder.Fix fix) {
    FixFinder.Fix partner = fix.partner();
    Remedy remedy = fix.remedy();
    BarrierPlace place = BarrierPlace.of(fix.gap(), remedy, target);
    // A helper that is inlined twice needs its barrier in both copies, and is written once.
    if (partner != null
        && Objects.equals(nameOf(partner.remedy()), nameOf(remedy))
        && BarrierPlace.of(partner.gap(), partner.remedy(), target).equals(place)) {
      return missingBarrier(partner);
    }
    return new MissingBarrier(
        fix.gap().kind(),
        place.frame(),
        place.side(),
        nameOf(remedy),
        partner == null ? null : missingBarrier(partner),
        fix.complete(),
        fix.inferred() ? true : null);
  }
}
