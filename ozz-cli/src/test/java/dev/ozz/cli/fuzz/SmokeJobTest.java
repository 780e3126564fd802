package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The smoke job's ways to fail. {@code .ci/run} has it pass. */
@Tag("kernel")
class SmokeJobTest {
  @TempDir Path dir;

  private Ozz smokeJob(String name, Object... more) {
    Path patch = Ozz.RESOURCES.resolve("patches/" + name + ".patch");
    Stream<Object> words =
        Stream.of(
            "fuzz",
            "--apply=" + patch,
            "--focus-patch=" + patch,
            "--deadline=30m",
            "--fail-on-finding",
            "--reports=" + dir,
            "--workdir=" + dir.resolve("work"),
            "--vms=1",
            "--json");
    return Ozz.run(Stream.concat(words, Stream.of(more)).toArray());
  }

  @Test
  void aPatchThatRemovesTheReleaseFails() throws IOException {
    JsonNode result =
        smokeJob("no-release", "--seeds", Ozz.RESOURCES.resolve("programs"), "--stop-on-finding")
            .json(1);

    assertThat(result.at("/gate/barriers/0").asText())
        .isEqualTo("kernel/watch_queue.c:post_one_notification");
    assertThat(result.at("/gate/blame/0").asText()).contains("fault of --apply", "no-release");
    assertThat(result.at("/gate/removed_barriers/0/effective_tests").asInt()).isPositive();
    assertThat(dir.resolve("ozz.xml"))
        .content()
        .contains("ozz.evidence", "tests crossed that place");
    assertThat(dir.resolve("ozz.sarif"))
        .content()
        .contains("Missing smp_store_release()", "tests crossed that place");
    assertThat(dir.resolve("ozz.xml"))
        .content()
        .contains("<failure message=\"Missing smp_store_release()");
  }

  @Test
  void aPatchThatNoCallReachesFails() throws IOException {
    Ozz run = smokeJob("harmless", "--time=2s", "--disable=keyctl", "--disable=add_key");

    assertThat(run.json(1).get("findings")).isEmpty();
    assertThat(run.err()).contains("post_one_notification() in kernel/watch_queue.c, which no");
    assertThat(dir.resolve("ozz.sarif")).content().contains("\"executionSuccessful\" : false");
    assertThat(dir.resolve("ozz.xml")).content().contains("ozz.untested", "<failure");
  }

  @Test
  void aPatchWhoseLineNeverRunsFailsAlthoughItsFunctionDoes() throws IOException {
    JsonNode gate =
        // The line runs while the table of descriptors grows, and these calls cannot fill it.
        smokeJob("weaken-cold", "--time=10s", "--enable=eventfd2", "--enable=read$eventfd")
            .json(1)
            .get("gate");

    assertThat(gate.get("lines").findValuesAsText("ran")).containsExactly("false");
    assertThat(gate.at("/removed_barriers/0/barrier").asText()).isEqualTo("rcu_assign_pointer");
    assertThat(gate.at("/untested/0").asText()).contains("fs/file.c", "fd_install()");
  }

  @Test
  void aRunWithoutATestFails() throws IOException {
    Ozz run =
        Ozz.run("fuzz", "--time=0s", "--vms=1", "--fail-on-finding", "--json", "--workdir", dir);

    assertThat(run.json(1).at("/gate/untested/0").asText()).contains("nothing was tested");
  }

  @Test
  void aPatchThatTheConfigDoesNotCompileIsRefused() throws IOException {
    assertThat(smokeJob("networking").json(2).get("error").asText()).contains("CONFIG_NET=y");
    assertThat(dir.resolve("ozz.xml")).content().contains("<failure", "CONFIG_NET=y");
  }
}
