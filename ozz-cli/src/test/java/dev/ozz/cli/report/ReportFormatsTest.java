package dev.ozz.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.ozz.cli.fuzz.Ozz;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xml.sax.InputSource;

class ReportFormatsTest {
  @TempDir Path dir;

  private void addOneOfEach() {
    SampleWork work = new SampleWork(dir);
    for (String verdict : List.of("flaky", "race", "reordering", "sequential")) {
      work.addFinding(verdict + "1", verdict);
    }
  }

  private Ozz report(String format) {
    return Ozz.run("report", "--workdir", dir, "--format", format);
  }

  private JsonNode validSarif() throws IOException {
    ObjectNode log = (ObjectNode) report("sarif").json(0);
    try (InputStream in = getClass().getResourceAsStream("/schema/sarif-schema-2.1.0.json")) {
      Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(in);
      assertThat(schema.validate(log)).isEmpty();
      assertThat(schema.validate(log.deepCopy().put("version", "1"))).isNotEmpty();
    }
    // What GitHub asks for beyond the schema.
    for (JsonNode result : log.at("/runs/0/results")) {
      JsonNode place = result.at("/locations/0/physicalLocation");
      assertThat(place.at("/artifactLocation/uri").asText()).isNotEmpty();
      assertThat(place.at("/region/startLine").asInt()).isPositive();
      assertThat(result.has("suppressions")).isFalse();
    }
    for (JsonNode rule : log.at("/runs/0/tool/driver/rules")) {
      for (String part : List.of("shortDescription", "fullDescription", "help")) {
        assertThat(rule.at("/" + part + "/text").asText()).hasSizeBetween(1, 1024);
      }
    }
    return log.at("/runs/0");
  }

  private String junit(String path) throws XPathExpressionException {
    InputSource xml = new InputSource(new StringReader(report("junit").out()));
    return XPathFactory.newInstance().newXPath().evaluate(path, xml);
  }

  @Test
  void sarifPointsAtTheBarrierOrElseAtTheCrash() throws IOException {
    addOneOfEach();

    JsonNode results = validSarif().get("results");

    assertThat(results.findValuesAsText("level"))
        .containsExactly("error", "warning", "warning", "note");
    JsonNode barrier = results.at("/0/locations/0/physicalLocation");
    assertThat(URI.create(barrier.at("/artifactLocation/uri").asText()).getPath())
        .isEqualTo(SampleWork.FILE);
    assertThat(barrier.at("/region/startLine").asInt()).isEqualTo(2);
    assertThat(results.at("/0/relatedLocations/0/physicalLocation/region/startLine").asInt())
        .isEqualTo(3);
    assertThat(results.at("/0/codeFlows/0/threadFlows")).hasSize(2);
    assertThat(results.at("/0/message/text").asText())
        .startsWith("Missing smp_wmb() before")
        .contains("--drop-barrier", "{{{{id}}}}")
        .doesNotContain("[a](b)", "\033");
    assertThat(results.at("/1/locations/0/physicalLocation").toString())
        .contains("\"fs/take.c\"", ":41");
  }

  @Test
  void junitFailsOnAMissingBarrier() throws XPathExpressionException {
    addOneOfEach();

    assertThat(junit("concat(//testsuite/@tests, //@failures, //@errors, //@skipped)"))
        .isEqualTo("4121");
    assertThat(junit("//testcase[failure]/@name")).isEqualTo(SampleWork.SHOWN + " [reordering1]");
    assertThat(junit("//failure")).contains("CPU 0: give", "ozz reproduce");
  }

  @Test
  void noFindingsIsAValidReportThatPasses() throws Exception {
    new SampleWork(dir);

    assertThat(validSarif().get("results")).isEmpty();
    assertThat(junit("concat(count(//testcase), count(//testcase/*))")).isEqualTo("10");
    assertThat(report("html").out()).contains("No findings.");
  }

  @Test
  void aDamagedFindingNeverPassesForACleanRun() throws Exception {
    SampleWork work = new SampleWork(dir);
    work.addFinding("good", "flaky");
    Files.writeString(work.addFinding("bad", "reordering").resolve("finding.json"), "{");

    JsonNode run = validSarif();

    assertThat(run.at("/invocations/0/executionSuccessful").asText()).isEqualTo("false");
    assertThat(run.get("results")).hasSize(1);
    assertThat(junit("//error/@message")).contains("bad/finding.json is damaged");
    assertThat(report("html").out()).contains("bad/finding.json is damaged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text", "html", "sarif", "junit"})
  void oneFindingComesAloneAndCannotSteerATerminal(String format) {
    addOneOfEach();

    Ozz run = Ozz.run("report", "reo", "--workdir", dir, "--format", format);

    assertThat(run.exitCode()).as(run.err()).isZero();
    assertThat(run.out())
        .contains("reordering1", "x1b[2J")
        .doesNotContain("race1")
        .doesNotContainPattern("[\\x00\\x1b\\p{Cf}]");
  }

  @Test
  void badFlagsAreRefused() {
    addOneOfEach();

    assertThat(report("pdf").exitCode()).isEqualTo(2);
    assertThat(Ozz.run("report", "--workdir", dir, "--format=html", "--json").exitCode())
        .isEqualTo(2);
  }

  @Test
  void sarifPlacesACrashWhoseStackHasNoLines() throws IOException {
    Path folder = new SampleWork(dir).addFinding("bare", "sequential");
    Files.writeString(folder.resolve("console.log"), "BUG: somewhere\n");
    assertThat(validSarif().get("results")).hasSize(1);
  }
}
