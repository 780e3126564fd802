package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each verdict, on the planted bugs of a test module. */
@Tag("kernel")
class VerdictTest {
  private static final Path MODULE = Ozz.RESOURCES.resolve("planted");
  private static final Path DESCRIPTIONS = Ozz.RESOURCES.resolve("planted-descriptions");

  /** In the order of {@code actions} in planted.c. */
  private static final List<String> ACTIONS =
      List.of(
          "publish",
          "publish_in_order",
          "consume",
          "consume_in_order",
          "publish_backwards",
          "enter_weakly",
          "enter",
          "check_exclusion",
          "pulse",
          "watch_pulse",
          "use_after_free");

  @TempDir Path dir;

  private Ozz reproduce(String actions) throws IOException {
    StringBuilder program =
        new StringBuilder("r0 = open$planted(&(0x7f0000000000)='/proc/planted\\x00', 0x0)\n");
    for (String action : actions.split(" ", -1)) {
      program.append("ioctl$planted(r0, 0x7000, 0x%x)\n".formatted(ACTIONS.indexOf(action)));
    }
    Path file = Files.writeString(dir.resolve("program.syz"), program);
    return Ozz.run(
        "reproduce",
        file,
        "--json",
        "--workdir",
        dir,
        "--module",
        MODULE,
        "--descriptions",
        DESCRIPTIONS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "enter publish consume_in_order     | store-store | smp_wmb() | WRITE_ONCE(s->ready, 1);",
        "publish_in_order consume           | load-load   | smp_rmb() | if (!READ_ONCE(s->ready))",
        "enter_weakly enter check_exclusion | store-load  | smp_mb()  | if (!READ_ONCE(s->wants[1]))"
      })
  void aMissingBarrierGetsItsKindLineAndWeakestFix(
      String actions, String kind, String fix, String line) throws IOException {
    JsonNode finding = reproduce(actions).json(0).at("/findings/0");

    assertThat(finding.get("verdict").asText()).isEqualTo("reordering");
    assertThat(finding.get("kind").asText()).isEqualTo(kind);
    assertThat(finding.get("fix").asText()).isEqualTo(fix);
    List<String> source = Files.readAllLines(MODULE.resolve("planted.c"));
    assertThat(source.get(finding.at("/barrier/line").asInt() - 1).strip()).isEqualTo(line);
    assertThat(Files.readAllLines(Path.of(finding.get("dir").asText(), "program.syz")))
        .hasSize(kind.equals("store-load") ? 4 : 3);
  }

  @ParameterizedTest
  @CsvSource({
    "publish_backwards consume, race, KASAN: null-ptr-deref Read in consume",
    "pulse watch_pulse, race, WARNING in watch_pulse",
    "publish use_after_free, sequential, KASAN: slab-use-after-free Write in use_after_free"
  })
  void aCrashThatNeedsNoReorderingBlamesNoBarrier(String actions, String verdict, String title)
      throws IOException {
    JsonNode findings = reproduce(actions).json(0).get("findings");

    assertThat(findings.findValuesAsText("verdict")).containsExactly(verdict);
    assertThat(findings.findValuesAsText("title")).containsExactly(title);
  }

  @Test
  void aFixSaysSoWhenItsPartnerIsMissingToo() throws IOException {
    JsonNode finding = reproduce("publish consume").json(0).at("/findings/0");

    assertThat(Ozz.run("report", finding.get("dir").asText()).out()).contains("a second barrier");
  }

  @Test
  void theCorrectTwinsStayQuiet() throws IOException {
    assertThat(reproduce("publish_in_order consume_in_order").json(1).get("findings")).isEmpty();
  }

  @Test
  void aReplayCountsNoOtherCrashAndKnowsWhenItsCodeDidNotRun() throws IOException {
    Path folder =
        Path.of(reproduce("publish consume_in_order").json(0).at("/findings/0/dir").asText());
    Path compiled = folder.resolve("program.json");
    String saved = Files.readString(compiled);
    Files.writeString(compiled, saved.replace("\"value\" : 3\n", "\"value\" : 10\n"));

    JsonNode result = Ozz.run("reproduce", folder, "--json", "--expect", "fixed").json(1);

    assertThat(result.get("outcome").asText()).isEqualTo("not-reached");
    assertThat(result.at("/other_crashes/0").asText()).endsWith(" in use_after_free");
  }
}
