package dev.ozz.cli.report;

import dev.ozz.cli.common.Findings;
import dev.ozz.core.base.Text;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.report.TextReport;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.text.StringEscapeUtils;

/** Findings as JUnit XML, which CI systems show as test results. */
final class JunitReport {
  private static final String FAILURE = "failure";
  private static final String ERROR = "error";
  private static final String SKIPPED = "skipped";

  /** A test case; {@code outcome} is the element that says how it did not pass, or empty. */
  private record Case(String group, String name, String outcome, String message, String details) {
    String render() {
      String start = "    <testcase classname=\"ozz.%s\" name=\"%s\"".formatted(group, line(name));
      if (outcome.isEmpty()) {
        return start + "/>\n";
      }
      return "%s>\n      <%s message=\"%s\">%s</%s>\n    </testcase>\n"
          .formatted(start, outcome, line(message), text(details), outcome);
    }
  }

  private JunitReport() {}

  static String render(Findings findings, RunOutcome run) {
    List<Case> cases = new ArrayList<>();
    for (Findings.Entry entry : findings.readable()) {
      cases.add(caseOf(entry, run.baselined().contains(entry.finding().id())));
    }
    findings.problems().forEach(why -> cases.add(new Case("unreadable", why, ERROR, why, why)));
    run.untested().forEach(why -> cases.add(new Case("untested", why, FAILURE, why, why)));
    // Some CI systems take a report without tests for a broken job.
    if (count(cases, FAILURE) == 0 && findings.problems().isEmpty()) {
      String which = run.baselined().isEmpty() ? "no" : "no new";
      cases.add(0, new Case("reordering", which + " missing barrier was found", "", "", ""));
    }
    run.evidence().forEach(fact -> cases.add(new Case("evidence", fact, "", "", "")));
    String counts =
        "name=\"ozz\" tests=\"%s\" failures=\"%s\" errors=\"%s\""
            .formatted(cases.size(), count(cases, FAILURE), count(cases, ERROR));
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml.append("<testsuites %s>\n".formatted(counts));
    xml.append("  <testsuite %s skipped=\"%s\">\n".formatted(counts, count(cases, SKIPPED)));
    cases.forEach(one -> xml.append(one.render()));
    return xml.append("  </testsuite>\n</testsuites>\n").toString();
  }

  private static Case caseOf(Findings.Entry entry, boolean baselined) {
    Finding finding = entry.finding();
    MissingBarrier missing = finding.reordering();
    String outcome =
        switch (finding.verdict()) {
          case REORDERING -> finding.matters() ? FAILURE : SKIPPED;
          case RACE, SEQUENTIAL -> ERROR;
          case FLAKY -> SKIPPED;
        };
    return new Case(
        finding.verdict().toString(),
        finding.title() + " [" + finding.id() + "]",
        baselined ? SKIPPED : outcome,
        missing == null ? TextReport.explanation(finding).strip() : "Missing " + missing.describe(),
        TextReport.full(entry.full(), entry.folder().dir()));
  }

  private static long count(List<Case> cases, String outcome) {
    return cases.stream().filter(one -> one.outcome().equals(outcome)).count();
  }

  private static String line(String raw) {
    return text(Text.line(raw));
  }

  private static String text(String raw) {
    return StringEscapeUtils.escapeXml10(Text.clean(raw));
  }
}
