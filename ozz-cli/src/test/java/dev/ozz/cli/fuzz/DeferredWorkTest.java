package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that a call defers is a thread like any other, in the places where it could run. */
@Tag("kernel")
class DeferredWorkTest {
  @TempDir Path dir;

  private static List<String> threadsOf(JsonNode finding) {
    return StreamSupport.stream(finding.get("threads").spliterator(), false)
        .map(thread -> thread.get("kind").asText() + " " + thread.get("name").asText())
        .map(thread -> thread.replace("call ioctl$planted", "call"))
        .toList();
  }

  private void assertFoundAndGoneInItsTwin(String actions, String function, String... threads)
      throws IOException {
    JsonNode findings = Planted.DEFERRED.reproduce(dir, actions).json(0).get("findings");

    assertThat(findings).hasSize(1);
    JsonNode finding = findings.get(0);
    assertThat(finding.get("verdict").asText()).isEqualTo("reordering");
    assertThat(finding.at("/barrier/line").asInt())
        .isEqualTo(Planted.DEFERRED.barrierLine(function));
    assertThat(threadsOf(finding)).containsExactly(threads);
    assertThat(Planted.DEFERRED.reproduce(dir, Planted.twins(actions)).json(1).get("findings"))
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "work, work on_work",
    "unbound, work on_work",
    "cpu1, work on_work",
    "delayed, work on_delayed",
    "timer, timer on_timer",
    "hrtimer, timer on_hrtimer",
    "tasklet, softirq on_tasklet",
    "inline, softirq on_tasklet",
    "rcu, rcu on_rcu",
    "fput, task-work ____fput",
    "kthread, kthread in_thread",
    "irq_work, irq on_irq_work",
    "device, irq on_clock"
  })
  void eachKindIsFoundWritingAndReading(String way, String thread) throws IOException {
    assertFoundAndGoneInItsTwin(way + "_writes consume", "write_side", thread, "call");
    assertFoundAndGoneInItsTwin("publish " + way + "_reads", "read_side", "call", thread);
  }

  @ParameterizedTest
  @CsvSource({
    "work_writes second_work_consumes, write_side, work on_work, work on_second_work",
    "timer_writes second_work_consumes, write_side, timer on_timer, work on_second_work",
    "work_naps_and_writes consume, write_side, work on_work, call",
    "kthread_naps_and_writes consume, write_side, kthread in_thread, call",
    "queue_two, write_side, work on_work, work on_second_work",
    "queue_then_write, write_side, call, work on_work",
    "arm_then_write, write_side, call, timer on_timer",
    "timer_writes consume_then_cancel, write_side, timer on_timer, call",
    "arm_until_release, write_side, timer on_timer, task-work ____fput",
    "await work_announces, announce, call, work on_work"
  })
  void itMayRaceWithOtherWorkWithItsOwnCallAndWithTheTeardown(
      String actions, String function, String first, String second) throws IOException {
    assertFoundAndGoneInItsTwin(actions, function, first, second);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "write_then_queue",
        "write_then_arm",
        "write_then_wake",
        "flush_then_read",
        "cancel_then_read",
        "arm_and_allow cancel_and_read",
        "publish retire read_under_rcu",
        "cpu0_writes cpu0_reads",
        "queue_here_then_write"
      })
  void anOrderThatTheKernelImpliesIsKept(String actions) throws IOException {
    assertThat(Planted.DEFERRED.reproduce(dir, actions).json(1).get("findings")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"timer_counts", "irq_work_counts"})
  void anUpdateThatIsMadeLateInAnInterruptIsNotLost(String action) throws IOException {
    JsonNode result = Planted.DEFERRED.reproduce(dir, action + " look_at_count").json(1);

    assertThat(result.get("findings")).isEmpty();
    assertThat(result.get("tests").asInt()).isPositive();
  }

  @Test
  void workThatHasBegunOnTheOtherCpuEndsBeforeTheNextCall() throws IOException {
    JsonNode result = Planted.DEFERRED.run(dir, "see_work_begin has_work_ended").json(0);

    assertThat(result.at("/calls/2/value").asInt()).isEqualTo(1);
  }

  @Test
  void aFindingIsMinimisedNamedAndReplaysAfterARebuildUntilItIsFixed() throws IOException {
    Path folder =
        Path.of(
            Planted.DEFERRED
                .reproduce(dir, "consume timer_writes read_under_rcu")
                .json(0)
                .at("/findings/0/dir")
                .asText());
    Path moved =
        moduleWith("moved", "#include \"actions.h\"", "int shift[99];\n#include \"actions.h\"");
    Path fixed = moduleWith("fixed", "if (s->fixed)", "if (true)");

    JsonNode replayed = Ozz.run("reproduce", folder, "--json", "--runs", 20).json(0);
    JsonNode rebuilt = Ozz.run("reproduce", folder, "--json", "--module", moved).json(0);
    JsonNode mended =
        Ozz.run("reproduce", folder, "--json", "--module", fixed, "--expect", "fixed").json(0);

    assertThat(Files.readAllLines(folder.resolve("program.syz"))).hasSize(3);
    assertThat(folder.resolve("report.txt"))
        .content()
        .contains("timer `on_timer`, armed by `ioctl$planted`");
    assertThat(replayed.get("hits").asInt()).isEqualTo(20);
    assertThat(rebuilt.get("hits")).isEqualTo(rebuilt.get("runs"));
    assertThat(mended.get("outcome").asText()).isEqualTo("not-reproduced");
  }

  private Path moduleWith(String name, String old, String replacement) throws IOException {
    Path module = dir.resolve(name);
    FileTrees.copy(Planted.MODULE, module);
    Path source = module.resolve("deferred.c");
    Files.writeString(source, Files.readString(source).replace(old, replacement));
    return module;
  }

  @Test
  void aCampaignFindsABugAgainstAWorkerAndCountsWhatItAndTheTeardownRun() throws IOException {
    JsonNode result = RingDriver.STALE_COMPLETION.fuzzAlone(dir);

    assertThat(result.at("/gate/barriers/0").asText()).isEqualTo("rq.c:rq_has_done");
    assertThat(threadsOf(result.at("/findings/0"))).contains("work rq_work");
    assertThat(result.get("focus"))
        .filteredOn(one -> one.get("function").asText().matches("rq_(complete|release)"))
        .hasSize(2)
        .noneMatch(one -> one.get("status").asText().equals("unreached"));
  }

  @Test
  void itWorksWithoutThePatchedQemu() throws IOException {
    JsonNode finding =
        Planted.DEFERRED
            .reproduce(dir, "hrtimer_writes consume", "--scheduler", "guest")
            .json(0)
            .at("/findings/0");

    assertThat(threadsOf(finding)).containsExactly("timer on_hrtimer", "call");
  }
}
