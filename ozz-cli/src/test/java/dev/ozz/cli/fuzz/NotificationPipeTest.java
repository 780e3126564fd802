package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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

/** The bug of the OZZ paper's Figure 1, on the real kernel. */
@Tag("kernel")
class NotificationPipeTest {
  private static final Path PROGRAM = Ozz.RESOURCES.resolve("programs/key-notification.syz");
  private static final String WRITER = "kernel/watch_queue.c:post_one_notification";
  private static final String READER = "fs/pipe.c:pipe_read";

  @TempDir Path workdir;

  private Ozz reproduce(String scheduler, String... more) {
    Stream<Object> words =
        Stream.of("reproduce", PROGRAM, "--json", "--workdir", workdir, "--scheduler", scheduler);
    return Ozz.run(Stream.concat(words, Stream.of(more)).toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "qemu," + WRITER + ",store-store,smp_store_release()",
    "qemu," + READER + ",load-load,smp_load_acquire()",
    "guest," + WRITER + ",store-store,smp_store_release()",
    "guest," + READER + ",load-load,smp_load_acquire()"
  })
  void aDroppedBarrierIsFoundAndNamed(String scheduler, String dropped, String kind, String fix)
      throws IOException {
    JsonNode result = reproduce(scheduler, "--drop-barrier", dropped, "--runs", "2").json(0);

    assertThat(result.get("scheduler").asText()).isEqualTo(scheduler);
    assertThat(result.get("tests_in_pair").asInt()).isBetween(1, 5);
    assertThat(result.get("findings")).hasSize(1);
    JsonNode finding = result.at("/findings/0");
    assertThat(finding.get("title").asText()).endsWith(" in pipe_read");
    assertThat(finding.get("verdict").asText()).isEqualTo("reordering");
    assertThat(finding.get("kind").asText()).isEqualTo(kind);
    assertThat(finding.get("fix").asText()).isEqualTo(fix);
    assertThat(
            finding.at("/barrier/file").asText() + ":" + finding.at("/barrier/function").asText())
        .isEqualTo(dropped);
  }

  @ParameterizedTest
  @ValueSource(strings = {"qemu", "guest"})
  void theIntactKernelHoldsAgainstEveryHint(String scheduler) throws IOException {
    JsonNode result = reproduce(scheduler).json(1);

    assertThat(result.get("outcome").asText()).isEqualTo("not-reproduced");
    assertThat(result.get("tests").asInt()).isGreaterThan(10);
    assertThat(result.get("findings")).isEmpty();
  }

  @Test
  void aFindingReplaysFromAnywhereAndIsGoneWithTheBarrierBack() throws IOException {
    JsonNode found = reproduce("qemu", "--drop-barrier", WRITER).json(0);
    Path moved =
        Files.move(Path.of(found.at("/findings/0/dir").asText()), workdir.resolve("sent on"));

    JsonNode replayed = Ozz.run("reproduce", moved, "--json", "--runs", 20).json(0);
    JsonNode fixed = Ozz.run("reproduce", moved, "--json", "--expect", "fixed").json(0);

    assertThat(replayed.get("hits").asInt()).isEqualTo(20);
    assertThat(fixed.get("outcome").asText()).isEqualTo("not-reproduced");
    assertThat(Ozz.run("report", moved).out())
        .contains(
            "Weakened: --drop-barrier " + WRITER, "buf->ops =", "&pipe->head", "'" + moved + "'");
  }

  @Test
  void aCampaignFindsItFromASeedAndSaysWhatBecameOfTheSeed() throws IOException {
    Ozz run =
        Ozz.run(
            "fuzz",
            "--json",
            "--vms",
            1,
            "--workdir",
            workdir,
            "--seeds",
            PROGRAM,
            "--drop-barrier",
            WRITER,
            "--focus",
            "kernel/watch_queue.c",
            "--stop-on-finding",
            "--fail-on-finding",
            "--time",
            "5m");

    assertThat(run.json(1).get("findings").findValuesAsText("function"))
        .containsExactly("post_one_notification");
    assertThat(run.err()).contains(PROGRAM + ": gave new coverage");
  }

  @Test
  void aCampaignGoesOnFromAProgramWhoseStateHidesTheBug() throws IOException {
    Ozz run =
        Ozz.run(
            "fuzz",
            "--json",
            "--vms=1",
            "--workdir",
            workdir,
            "--seeds",
            Ozz.RESOURCES.resolve("two-notifications.syz"),
            "--drop-barrier",
            WRITER,
            "--stop-on-finding",
            "--time=5m");

    assertThat(run.json(0).get("findings").findValuesAsText("function"))
        .containsExactly("post_one_notification");
  }

  @Test
  void runShowsEachResultAndTheHints() throws IOException {
    JsonNode result =
        Ozz.run("run", PROGRAM, "--hints", "--json", "--drop-barrier", WRITER).json(0);

    assertThat(result.get("calls").findValuesAsText("errno")).containsOnly("0");
    assertThat(result.get("hints").findValuesAsText("function")).contains("post_one_notification");
  }
}
