package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ozz.core.cases.CaseList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code ozz cases}, and the list that the docs hold. */
class CasesTest {
  private static final Path BENCHMARK = Path.of(System.getProperty("ozz.root"), "docs/benchmark");

  @TempDir Path dir;

  @Test
  void everyProgramOfTheBenchmarkParsesWithoutRepair() {
    Stream<Object> programs =
        CaseList.read(BENCHMARK).cases().stream().map(one -> BENCHMARK.resolve(one.program()));

    Ozz run = Ozz.run(Stream.concat(Stream.of("syz", "check", "--strict"), programs).toArray());

    assertThat(run.exitCode()).as(run.err()).isZero();
  }

  @Test
  @Tag("kernel")
  void aCaseIsRunWithAndWithoutItsFixAndHeldToWhatIsExpected() throws IOException {
    Files.copy(BENCHMARK.resolve("programs/queue-size.syz"), dir.resolve("size.syz"));
    String bug =
        "'program': 'size.syz', 'bug': {'drop_barrier': ['kernel/watch_queue.c:watch_queue_set_size']}";
    String expect = "'expect': {'kind': 'store-store', 'functions': ['watch_queue_set_size']}";
    String list =
        "[{'name': 'right', %s, %s}, {'name': 'wrong', 'program': 'size.syz', %s}]"
            .formatted(bug, expect, expect);
    Files.writeString(
        dir.resolve("cases.json"), "\ufeff" + list.replace('\'', '"').replace(", ", ",\r\n"));

    JsonNode result = Ozz.run("cases", dir, "--json", "--workdir", dir).json(1);

    assertThat(result.get("reproduced").asInt()).isEqualTo(1);
    assertThat(result.at("/cases/0/with_fix").asText()).isEqualTo("not-reproduced");
    assertThat(result.at("/cases/0/hint_rank").asInt()).isPositive();
    assertThat(result.get("cases").findValuesAsText("as_expected"))
        .containsExactly("true", "false");
  }

  @Test
  @Tag("kernel")
  void theCampaignOfABenchmarkSaysWhichCasesItFound() throws IOException {
    String list =
        """
        [{"name": "early", "program": "-", "expect": {"kind": "store-store", "functions": ["publish_a", "publish_b", "publish_c"]}},
         {"name": "absent", "program": "-", "expect": {"kind": "store-store", "functions": ["nothing"]}},
         {"name": "not expected", "program": "-"}]
        """;
    Files.writeString(dir.resolve("cases.json"), list);
    Path box = Ozz.RESOURCES.resolve("drivers/box");

    JsonNode result =
        Ozz.run(
                "bench",
                "--cases",
                dir,
                "--time=20s",
                "--json",
                "--vms=1",
                "--workdir",
                dir,
                "--module",
                box.resolve("module"),
                "--descriptions",
                box.resolve("syz"))
            .json(0);

    // How far a campaign gets depends on the host.
    boolean found =
        result.get("findings").findValuesAsText("function").stream()
            .anyMatch(name -> name.startsWith("publish"));
    assertThat(result.get("cases_found_after_s").has("early")).isEqualTo(found);
    assertThat(result.get("cases_missed").toString())
        .contains("absent")
        .doesNotContain("not expected");
    assertThat(result.get("campaign_distinct_reorderings_after")).isNotEmpty();
  }

  @Test
  void theCampaignOfABenchmarkTakesNoSeeds() {
    Ozz run = Ozz.run("bench", "--cases", BENCHMARK, "--seeds", dir, "--workdir", dir);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("Leave out --seeds");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [] | lists no cases
          [null] | lists no cases
          [{"name": "a"}] | a case needs a program
          [{"name": "a", "program": "p", "bugs": {}}] | bugs
          [{"name": "a", "program": "p", "bug": {"apply": [null]}}] | cannot read
          [{"name": "a", "program": "p", "expect": {"kind": "store-store"}}] | needs functions
          [{"name": "a", "program": "absent.syz"}] | absent.syz
          [{"name": "a", | cases.json:1
          """)
  void aBadListIsRefusedBeforeAnyBuild(String list, String cause) throws IOException {
    Files.writeString(dir.resolve("cases.json"), list);

    Ozz run = Ozz.run("cases", dir, "--workdir", dir);

    assertThat(run.exitCode()).as(run.err()).isEqualTo(2);
    assertThat(run.err()).contains(cause);
  }
}
