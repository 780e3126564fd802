package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code --expect fixed}, with patches that do and do not fix the bug of the paper's Figure 1. */
@Tag("kernel")
class FixedTest {
  private static final Path PROGRAM = Ozz.RESOURCES.resolve("programs/key-notification.syz");

  @TempDir Path dir;

  private static String apply(String name) {
    return "--apply=" + Ozz.RESOURCES.resolve("patches/" + name + ".patch");
  }

  private JsonNode find(String change) throws IOException {
    return Ozz.run("reproduce", PROGRAM, "--json", "--workdir", dir, change)
        .json(0)
        .at("/findings/0");
  }

  private JsonNode expectFixed(JsonNode finding, int exitCode, Object... changes)
      throws IOException {
    Stream<Object> words =
        Stream.of(
            "reproduce", finding.get("dir").asText(), "--json", "--workdir", dir, "--expect=fixed");
    return Ozz.run(Stream.concat(words, Stream.of(changes)).toArray()).json(exitCode);
  }

  @Test
  void aFixGoesOnTopOfThePatchThatBroughtTheBug() throws IOException {
    JsonNode finding = find(apply("no-release"));
    assertThat(finding.at("/blame/status").asText()).isEqualTo("introduced");

    assertThat(expectFixed(finding, 1, apply("harmless")).get("outcome").asText())
        .isEqualTo("reproduced");
    expectFixed(finding, 0, apply("write-barrier"));
    expectFixed(finding, 0, apply("harmless"), "--without-own-changes");
  }

  @Test
  void aPatchThatOnlyMovesTheCrashIsNoFix() throws IOException {
    JsonNode result =
        expectFixed(find(apply("no-release")), 1, apply("no-release"), apply("not-a-fix"));

    assertThat(result.get("outcome").asText()).isEqualTo("other-crash");
    assertThat(result.at("/findings/0/title").asText()).endsWith(" in pipe_check_buf");
    assertThat(result.at("/findings/0/barrier/function").asText())
        .isEqualTo("post_one_notification");
    assertThat(result.at("/findings/0/blame/changes").toString())
        .contains("no-release")
        .doesNotContain("not-a-fix");
  }

  @Test
  void aDroppedBarrierStaysDroppedButTheFixBesideItDoesNot() throws IOException {
    JsonNode finding = find("--drop-barrier=kernel/watch_queue.c:post_one_notification");

    expectFixed(finding, 1, apply("harmless"));
    expectFixed(finding, 0, apply("write-barrier"));
  }
}
