package dev.ozz.core.triage;

import dev.ozz.core.base.Hash;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pattern.PatternWriter;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.report.SavedTest;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.site.Site;
import dev.ozz.core.target.Subject;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.program.Program;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a crash into a finding with a verdict, the smallest test that shows it, and its fix. */
public final class Triage {
  public static final int DEFAULT_RUNS = 5;
  private static final int ID_LENGTH = 12;

  private final Subject subject;
  private final int runs;

  /** A verdict stands if most of {@code runs} replays from a clean guest bear it out. */
  public Triage(Subject subject, int runs) {
    this.subject = subject;
    this.runs = runs;
  }

  /**
   * Empty for a guest that fell silent once, which a busy host can cause, and for an odd result
   * that needs no reordering.
   */
  public Optional<FullFinding> judge(Failure failure, JobRunner runner) {
    FailureCheck check = new FailureCheck(runner, failure);
    Diagnosis diagnosis = new VerdictFinder(check, failure, runs).judge();
    Crash crash = diagnosis.hits().isEmpty() ? failure.crash() : diagnosis.hits().get(0).crash();
    boolean noise =
        failure.silent() == null
            ? diagnosis.verdict() == Verdict.FLAKY && crash.function().isEmpty()
            : diagnosis.verdict() != Verdict.REORDERING;
    if (noise) {
      return Optional.empty();
    }
    Program program = diagnosis.program();
    Finding finding = describe(diagnosis, crash, failure).withTitles(check.titles());
    String console = subject.symbolizer().annotate(crash.report());
    return Optional.of(
        new FullFinding(finding, program.text(), Lowering.lower(program), console)
            .withPattern(pattern(diagnosis, runner)));
  }

  /** Whether the incident's own test fails in the same way once more. */
  public static boolean comesBack(Failure failure, JobRunner runner) {
    return new FailureCheck(runner, failure).crashes(failure.job());
  }

  private @Nullable String pattern(Diagnosis diagnosis, JobRunner runner) {
    FixFinder.Fix fix = diagnosis.fix();
    Scenario scenario = diagnosis.scenario();
    if (fix == null || scenario == null) {
      return null;
    }
    PairProfile run = scenario.pair().profileOf(scenario.plan(), runner);
    return PatternWriter.write(
            missingBarrier(fix), fix.gap().pivot(), scenario.plan(), run, subject.sites())
        .orElse(null);
  }

  private Finding describe(Diagnosis diagnosis, Crash crash, Failure failure) {
    FixFinder.Fix fix = diagnosis.fix();
    MissingBarrier missing = fix == null ? null : missingBarrier(fix);
    Scenario scenario = diagnosis.scenario();
    return new Finding(
        Finding.FORMAT,
        idOf(diagnosis.verdict(), crash, missing),
        crash.title(),
        List.of(),
        crash.signature(),
        crash.function(),
        diagnosis.verdict(),
        failure.tests(),
        diagnosis.replays(),
        missing,
        failure.silent(),
        diagnosis.program().calls().stream().map(call -> call.syscall().name()).toList(),
        scenario == null ? null : savedTest(scenario),
        DiagramBuilder.of(subject, diagnosis),
        subject.recipe());
  }

  private MissingBarrier missingBarrier(FixFinder.Fix fix) {
    Site.Frame place = SiteName.of(fix.gap().pivot().site(), subject.sites()).written();
    FixFinder.Fix partner = fix.partner();
    return new MissingBarrier(
        fix.gap().kind(),
        place,
        fix.barrier(),
        partner == null ? null : missingBarrier(partner),
        fix.complete());
  }

  private SavedTest savedTest(Scenario scenario) {
    CallPair pair = scenario.pair();
    return SavedTest.of(
        List.of(pair.first(), pair.second()),
        pair.assumed(),
        pair.withMove(scenario.plan()),
        subject.sites());
  }

  /** A missing barrier is one finding, however many ways it crashes. */
  private String idOf(Verdict verdict, Crash crash, @Nullable MissingBarrier missing) {
    String cause = missing == null ? crash.signature() : missing.kind() + " " + missing.barrier();
    String changes = String.join("\n", subject.recipe().changes());
    return Hash.of(verdict.toString(), cause, changes).substring(0, ID_LENGTH);
  }
}
