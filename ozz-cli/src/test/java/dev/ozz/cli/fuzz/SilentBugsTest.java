package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Bugs that crash nothing are found with no flag, and what is only racy is not. */
@Tag("kernel")
class SilentBugsTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          await announce | lost-wake-up | announce | smp_mb() | never returns
          await_unkillably announce | lost-wake-up | announce | smp_mb() | never returns
          await_a_second announce | lost-wake-up | announce | smp_mb() | sleeps until its timeout
          await_a_tick announce | lost-wake-up | announce | smp_mb() | sleeps until its timeout
          request serve | lost-wake-up | serve | smp_mb() | never returns
          post fetch | wrong-data | post | smp_wmb() | has 0x0 at byte 0
          post_fresh fetch_fresh | wrong-data | post_fresh | smp_store_release() | 0x5a5a5a5a at byte 4, which nothing has written
          update_both read_both | wrong-data | update_both | smp_store_release() | only ever change together
          produce drain | wrong-data | drain | smp_load_acquire() | returns 1, and its output has 0x0
          map post fetch_to_page | wrong-data | post | smp_wmb() | a mapping that ends up with 0x0 at byte 4
          map post_to_page fetch_from_mapping | wrong-data | post_to_page | smp_wmb() | has 0x0 at byte 0
          post fetch_anyway | wrong-result | post | smp_store_release() | an unusual mixture of values
          claim_first claim_second | wrong-result | claim | smp_mb() | returns 0 although call 1 returns 0
          """)
  void isFoundExplainedAndGoneInItsTwin(
      String actions, String symptom, String function, String fix, String words)
      throws IOException {
    JsonNode findings = Planted.SILENT.reproduce(dir, actions).json(0).get("findings");

    assertThat(findings).hasSize(1);
    JsonNode finding = findings.get(0);
    assertThat(
            Stream.of("/verdict", "/symptom", "/barrier/function", "/fix")
                .map(key -> finding.at(key).asText()))
        .containsExactly("reordering", symptom, function, fix);
    assertThat(finding.at("/barrier/line").asInt()).isEqualTo(Planted.SILENT.barrierLine(function));
    assertThat(Path.of(finding.get("dir").asText(), "report.txt"))
        .content()
        .contains(words)
        .doesNotContain("crash");
    assertThat(Planted.SILENT.reproduce(dir, Planted.twins(actions)).json(1).get("findings"))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "count read_counts",
        "count read_average",
        "post fetch_time",
        "post fetch_time_midway",
        "post dawdle",
        "post dawdle_and_nap",
        "post dawdle_and_await_callback",
        "fail_briefly read_state_first",
        "stamp read_stamps",
        "await announce_and_remind"
      })
  void countersTimesASlowCallAndAWakeUpThatIsOnlyLateAreNoFindings(String actions)
      throws IOException {
    JsonNode result = Planted.SILENT.reproduce(dir, actions).json(1);

    assertThat(result.get("findings")).isEmpty();
    assertThat(result.get("tests").asInt()).isPositive();
  }

  @Test
  void aLostWakeUpIsMinimisedShowsBothSidesAndReplaysUntilItIsFixed() throws IOException {
    Path folder =
        Path.of(
            Planted.SILENT
                .reproduce(dir, "count await announce wake_all")
                .json(0)
                .at("/findings/0/dir")
                .asText());

    JsonNode replayed = Ozz.run("reproduce", folder, "--json").json(0);

    assertThat(Files.readAllLines(folder.resolve("program.syz"))).hasSize(3);
    assertThat(folder.resolve("report.txt"))
        .content()
        .contains("never returns", "prepare_to_wait_event()", "await()", "announce()");
    assertThat(replayed.get("hits")).isEqualTo(replayed.get("runs"));
    assertThat(outcomeWhenFixed(folder)).isEqualTo("not-reproduced");
  }

  @Test
  void aFixIsReachedAlthoughTheTestSwitchedAtAnUnlock() throws IOException {
    JsonNode finding = Planted.SILENT.reproduce(dir, "request serve").json(0).at("/findings/0");

    assertThat(outcomeWhenFixed(Path.of(finding.get("dir").asText()))).isEqualTo("not-reproduced");
  }

  private String outcomeWhenFixed(Path finding) throws IOException {
    Path fixed = dir.resolve("fixed");
    FileTrees.copy(Planted.MODULE, fixed);
    Path source = fixed.resolve("silent.c");
    Files.writeString(source, Files.readString(source).replace("if (fixed)", "if (true)"));
    return Ozz.run("reproduce", finding, "--json", "--module", fixed, "--expect", "fixed")
        .json(0)
        .get("outcome")
        .asText();
  }

  @Test
  void aCampaignFillsTheRingFindsItsWakerAndLosesTheWakeUp() throws IOException {
    JsonNode finding = RingDriver.LOST_WAKE_UP.fuzzAlone(dir).at("/findings/0");

    assertThat(finding.get("symptom").asText()).isEqualTo("lost-wake-up");
    assertThat(finding.at("/barrier/function").asText()).isEqualTo("rq_read");
  }

  /** herd7 agrees that Linux's model allows this: a lock keeps no earlier store before a load. */
  @Test
  void anEventThatEpollNeverDeliversIsALostWakeUp() throws IOException {
    Path program = Ozz.RESOURCES.resolve("epoll-rearm.syz");

    JsonNode finding =
        Ozz.run("reproduce", program, "--json", "--workdir", dir).json(0).at("/findings/0");

    assertThat(
            Stream.of("/title", "/barrier/function", "/fix").map(key -> finding.at(key).asText()))
        .containsExactly(
            "lost wake-up in epoll_wait", "ep_poll_callback", "smp_mb__after_spinlock()");
  }

  @Test
  void theyCanBeTurnedOff() throws IOException {
    assertThat(
            Planted.SILENT.reproduce(dir, "post fetch", "--no-silent-bugs").json(1).get("findings"))
        .isEmpty();
    assertThat(Planted.SILENT.reproduce(dir, "post fetch", "--silent-bugs").json(0).get("findings"))
        .hasSize(1);
  }

  @Test
  void aGuestWithoutSnapshotsSurvivesASleeperThatCannotBeKilled() throws IOException {
    Path program = Planted.SILENT.program(dir.resolve("program.syz"), "nap await_unkillably nap");

    JsonNode calls =
        Ozz.run(
                "run",
                program,
                "--json",
                "--scheduler",
                "guest",
                "--module",
                Planted.MODULE,
                "--descriptions",
                Planted.DESCRIPTIONS)
            .json(0)
            .get("calls");

    assertThat(calls.findValuesAsText("status"))
        .containsExactly("finished", "finished", "unfinished", "finished");
  }
}
