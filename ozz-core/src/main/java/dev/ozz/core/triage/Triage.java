package dev.ozz.core.triage;

import dev.ozz.core.base.Hash;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.model.Site;
import dev.ozz.core.pattern.PatternWriter;
import dev.ozz.core.report.Dossier;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.report.SavedTest;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.trial.Bench;
import dev.ozz.core.trial.CallPair;
import dev.ozz.core.trial.Subject;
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
  public Optional<Dossier> judge(Incident incident, Bench bench) {
    Probe probe = new Probe(bench, incident);
    Judgement judgement = new Inquiry(probe, incident, runs).judge();
    Crash crash = judgement.hits().isEmpty() ? incident.crash() : judgement.hits().get(0).crash();
    boolean noise =
        incident.silent() == null
            ? judgement.verdict() == Verdict.FLAKY && crash.function().isEmpty()
            : judgement.verdict() != Verdict.REORDERING;
    if (noise) {
      return Optional.empty();
    }
    Program program = judgement.program();
    Finding finding = describe(judgement, crash, incident).withTitles(probe.titles());
    String console = subject.symbolizer().annotate(crash.report());
    return Optional.of(
        new Dossier(finding, program.text(), Lowering.lower(program), console)
            .withPattern(pattern(judgement, bench)));
  }

  /** Whether the incident's own test fails in the same way once more. */
  public static boolean comesBack(Incident incident, Bench bench) {
    return new Probe(bench, incident).crashes(incident.job());
  }

  private @Nullable String pattern(Judgement judgement, Bench bench) {
    FixFinder.Fix fix = judgement.fix();
    Scenario scenario = judgement.scenario();
    if (fix == null || scenario == null) {
      return null;
    }
    PairProfile run = scenario.pair().profileOf(scenario.plan(), bench);
    return PatternWriter.write(
            missingBarrier(fix), fix.gap().pivot(), scenario.plan(), run, subject.sites())
        .orElse(null);
  }

  private Finding describe(Judgement judgement, Crash crash, Incident incident) {
    FixFinder.Fix fix = judgement.fix();
    MissingBarrier missing = fix == null ? null : missingBarrier(fix);
    Scenario scenario = judgement.scenario();
    return new Finding(
        Finding.FORMAT,
        idOf(judgement.verdict(), crash, missing),
        crash.title(),
        List.of(),
        crash.signature(),
        crash.function(),
        judgement.verdict(),
        incident.tests(),
        judgement.replays(),
        missing,
        incident.silent(),
        judgement.program().calls().stream().map(call -> call.syscall().name()).toList(),
        scenario == null ? null : savedTest(scenario),
        Storyboard.of(subject, judgement),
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
