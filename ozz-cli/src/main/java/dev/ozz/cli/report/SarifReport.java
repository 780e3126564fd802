package dev.ozz.cli.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ozz.cli.common.Findings;
import dev.ozz.cli.common.UriPaths;
import dev.ozz.core.base.Text;
import dev.ozz.core.crash.Excerpt;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.report.TextReport;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.site.Site;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Findings as a SARIF 2.1.0 log, for code-scanning services and editors. */
final class SarifReport {
  private static final String SCHEMA =
      "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
  private static final String ROOT = "SRCROOT";

  private SarifReport() {}

  static ObjectNode of(Findings findings, RunOutcome outcome) {
    ObjectNode log = object().put("$schema", SCHEMA).put("version", "2.1.0");
    ObjectNode run = log.putArray("runs").addObject();
    ObjectNode driver = run.putObject("tool").putObject("driver").put("name", "ozz");
    Optional.ofNullable(SarifReport.class.getPackage().getImplementationVersion())
        .ifPresent(version -> driver.put("version", version));
    for (Verdict verdict : Verdict.values()) {
      driver.withArrayProperty("rules").add(rule(SarifRule.of(verdict)));
    }
    run.putObject("originalUriBaseIds")
        .putObject(ROOT)
        .set("description", message("The kernel's source tree, or the module's folder."));
    ObjectNode invocation = run.putArray("invocations").addObject();
    List<String> problems =
        Stream.concat(findings.problems().stream(), outcome.untested().stream()).toList();
    invocation.put("executionSuccessful", problems.isEmpty());
    problems.forEach(problem -> addNotice(invocation, "error", problem));
    outcome.evidence().forEach(fact -> addNotice(invocation, "note", fact));
    ArrayNode results = run.putArray("results");
    for (Findings.Entry entry : findings.readable()) {
      Finding finding = entry.finding();
      // GitHub ignores suppressions, and would show a suppressed result as an open alert.
      if (outcome.baselined().contains(finding.id())) {
        addNotice(
            invocation,
            "note",
            "In the baseline: %s [%s]".formatted(finding.title(), finding.id()));
      } else {
        results.add(result(entry));
      }
    }
    return log;
  }

  private static void addNotice(ObjectNode invocation, String level, String text) {
    invocation
        .withArrayProperty("toolExecutionNotifications")
        .addObject()
        .put("level", level)
        .set("message", message(text));
  }

  private static ObjectNode rule(SarifRule rule) {
    ObjectNode node = object().put("id", rule.id());
    node.set("shortDescription", message(rule.summary()));
    node.set("fullDescription", message(rule.description()));
    node.set(
        "help",
        message(
            rule.description()
                + " The result's replay property is a command that shows it again."));
    node.putObject("defaultConfiguration").put("level", rule.level());
    return node;
  }

  private static ObjectNode result(Findings.Entry entry) {
    Finding finding = entry.finding();
    SarifRule rule = SarifRule.of(finding.verdict());
    ObjectNode result =
        object().put("ruleId", rule.id()).put("level", finding.matters() ? rule.level() : "note");
    result.set("message", message(summary(finding)));
    MissingBarrier missing = finding.reordering();
    result.putArray("locations").add(location(placeOf(entry)));
    MissingBarrier partner = missing == null ? null : missing.partner();
    if (partner != null) {
      result
          .putArray("relatedLocations")
          .add(
              location(partner.barrier()).put("id", 1).set("message", message(partner.describe())));
    }
    ArrayNode flows = threadFlows(finding.diagram());
    if (!flows.isEmpty()) {
      result.putArray("codeFlows").addObject().set("threadFlows", flows);
    }
    result.putObject("partialFingerprints").put("ozzFindingId/v1", Text.line(finding.id()));
    ObjectNode properties = result.putObject("properties");
    properties.put("verdict", finding.verdict().toString());
    properties.put("symptom", finding.symptom());
    properties.put("replay", Text.line(TextReport.replayCommand(entry.folder().dir())));
    Optional.ofNullable(finding.blame())
        .ifPresent(blame -> properties.put("blame", blame.status().toString()));
    if (missing != null) {
      properties.put("kind", missing.kind().toString());
      Optional.ofNullable(missing.fix()).ifPresent(fix -> properties.put("fix", Text.line(fix)));
    }
    return result;
  }

  /** GitHub drops a result that has no location, so the last resort is the kernel's Makefile. */
  private static Site.Frame placeOf(Findings.Entry entry) {
    Finding finding = entry.finding();
    return Optional.ofNullable(finding.reordering())
        .map(MissingBarrier::barrier)
        .or(() -> Excerpt.placeOf(finding.function(), entry.full().console()))
        .or(
            () ->
                finding.diagram().stream()
                    .flatMap(row -> Stream.ofNullable(row.place()))
                    .findFirst())
        .orElse(new Site.Frame("Makefile", finding.function(), 1));
  }

  private static String summary(Finding finding) {
    MissingBarrier missing = finding.reordering();
    List<String> changes = finding.kernel().changeFlags();
    return (missing == null ? "" : "Missing " + missing.describe() + ": ")
        + finding.title()
        + ". "
        + finding.whatWentWrong().map(sentences -> sentences.replace('\n', ' ')).orElse("")
        + TextReport.explanation(finding).strip()
        + (changes.isEmpty() ? "" : " The kernel was changed by " + String.join(" ", changes) + ".")
        + Optional.ofNullable(finding.blame()).map(blame -> " " + blame.describe()).orElse("");
  }

  private static ArrayNode threadFlows(List<DiagramRow> rows) {
    ArrayNode flows = JsonNodeFactory.instance.arrayNode();
    for (int thread = 0; thread < 2; thread++) {
      ObjectNode flow = object().put("id", "CPU " + thread);
      for (int order = 0; order < rows.size(); order++) {
        DiagramRow row = rows.get(order);
        Site.Frame place = row.place();
        if (row.thread() == thread && place != null) {
          flow.withArrayProperty("locations")
              .addObject()
              .put("executionOrder", order + 1)
              .set("location", location(place).set("message", message(row.what())));
        }
      }
      if (flow.has("locations")) {
        flows.add(flow);
      }
    }
    return flows;
  }

  private static ObjectNode location(Site.Frame frame) {
    ObjectNode location = object();
    ObjectNode physical = location.putObject("physicalLocation");
    physical
        .putObject("artifactLocation")
        .put("uri", UriPaths.encode(frame.file()))
        .put("uriBaseId", ROOT);
    physical.putObject("region").put("startLine", Math.max(1, frame.line()));
    location
        .putArray("logicalLocations")
        .addObject()
        .put("name", Text.line(frame.function()))
        .put("kind", "function");
    return location;
  }

  /** Even in SARIF's plain text, braces make a placeholder and {@code [a](b)} makes a link. */
  private static ObjectNode message(String text) {
    return object()
        .put("text", Text.line(text).replace("{", "{{").replace("}", "}}").replace("](", "] ("));
  }

  private static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }
}
