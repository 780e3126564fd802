package dev.ozz.core.triage;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.site.Site;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.vm.TestReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;

/** Tells what the two CPUs do in a finding's test, row by row. */
final class DiagramBuilder {
  private static final int MAX_ACCESSES = 6;

  private final Target target;
  private final List<DiagramRow> rows = new ArrayList<>();

  private DiagramBuilder(Target target) {
    this.target = target;
  }

  static List<DiagramRow> of(Target target, Diagnosis diagnosis) {
    DiagramBuilder builder = new DiagramBuilder(target);
    Scenario scenario = diagnosis.scenario();
    FixFinder.Fix fix = diagnosis.fix();
    Plan.Point move = scenario == null ? null : scenario.pair().move();
    if (move != null) {
      builder.at(
          move.thread(), "is moved off its CPU before" + pass(move.occurrence()), move.site());
      builder.say(1 - move.thread(), "gets that CPU");
    }
    if (scenario != null && fix != null) {
      builder.reordering(scenario.plan(), fix, diagnosis.hits().get(0).result().test().observed());
    } else if (scenario != null) {
      builder.interleaving(scenario.plan());
    }
    return builder.rows;
  }

  private void interleaving(Plan plan) {
    say(plan.firstThread(), "starts");
    for (Plan.Point point : plan.points()) {
      String when = point.when().name().toLowerCase(Locale.ROOT);
      at(point.thread(), "stops " + when + pass(point.occurrence()), point.site());
      say(1 - point.thread(), "runs");
    }
    if (plan.points().isEmpty()) {
      say(1 - plan.firstThread(), "runs when the other ends or sleeps");
    }
  }

  private void reordering(Plan plan, FixFinder.Fix fix, List<TestReport.Reordering> observed) {
    int thread = plan.firstThread();
    Event pivot = fix.gap().pivot();
    String missing = "/* missing " + Objects.toString(fix.barrier(), "barrier") + " */";
    List<TestReport.Reordering> shown = observed.stream().limit(MAX_ACCESSES).toList();
    if (fix.gap().kind() == ReorderKind.LOAD_LOAD) {
      shown.forEach(one -> at(1 - thread, "stores " + hex(one.missed()), one.otherSite()));
      at(thread, "loads the new value" + pass(pivot.occurrence()), pivot.site());
      say(thread, missing);
      shown.forEach(one -> at(thread, stale(one), one.site()));
      return;
    }
    plan.requests().stream()
        .limit(MAX_ACCESSES)
        .forEach(one -> at(thread, "stores, but late" + pass(one.occurrence()), one.site()));
    say(thread, missing);
    String overtakes = pivot.writes() ? "stores, and is seen first" : "loads early";
    at(thread, overtakes + pass(pivot.occurrence()), pivot.site());
    shown.forEach(one -> at(1 - thread, stale(one), one.otherSite()));
  }

  private static String stale(TestReport.Reordering one) {
    return "loads %s, not %s".formatted(hex(one.seen()), hex(one.missed()));
  }

  private static String hex(long value) {
    return "0x" + Long.toHexString(value);
  }

  private static String pass(int occurrence) {
    return occurrence == 1 ? "" : " (pass " + occurrence + ")";
  }

  private void say(int thread, String what) {
    rows.add(new DiagramRow(thread, what, null, null));
  }

  private void at(int thread, String what, long site) {
    Site.Frame place = SiteName.of(site, target.sites()).written();
    Optional<String> source = target.kernel().line(place.file(), place.line());
    rows.add(
        new DiagramRow(
            thread, what, place, source.map(line -> line.strip().replace('\t', ' ')).orElse(null)));
  }
}
