package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code ozz barriers}, on the correct twins of the planted bugs. */
@Tag("kernel")
class BarriersTest {
  @TempDir Path dir;

  private static List<JsonNode> in(String function, JsonNode result) {
    List<JsonNode> found = new ArrayList<>();
    result.get("barriers").forEach(found::add);
    found.removeIf(barrier -> !barrier.get("file").asText().equals("planted.c"));
    found.removeIf(barrier -> !barrier.get("function").asText().equals(function));
    return found;
  }

  private static List<String> statuses(String function, JsonNode result) {
    return in(function, result).stream().map(barrier -> barrier.get("status").asText()).toList();
  }

  private JsonNode barriers(Path seeds, Object... more) throws IOException {
    Stream<Object> words =
        Stream.of(
            "barriers",
            "--json",
            "--workdir",
            dir,
            "--seeds",
            seeds,
            "--vms",
            1,
            "--module",
            Planted.MODULE,
            "--descriptions",
            Planted.DESCRIPTIONS);
    return Ozz.run(Stream.concat(words, Stream.of(more)).toArray()).json(0);
  }

  @Test
  void aBarrierThatPreventsNoCrashIsNeededToo() throws IOException {
    Path seed = Planted.VERDICTS.program(dir.resolve("seed.syz"), "set_value+ get_value+");

    assertThat(statuses("set_value", barriers(seed))).containsExactly("needed");
  }

  @Test
  void aBarrierThatOnlyATimerRunsIsNeededToo() throws IOException {
    Path seed =
        Planted.DEFERRED.program(dir.resolve("seed.syz"), "timer_writes+ consume_then_cancel");

    assertThat(barriers(seed).get("barriers"))
        .filteredOn(barrier -> barrier.get("function").asText().equals("write_side"))
        .extracting(barrier -> barrier.get("status").asText())
        .containsExactly("needed");
  }

  @Test
  void aBarrierIsNeededOnlyIfItsAbsenceIsToBlame() throws IOException {
    Path seeds = Files.createDirectory(dir.resolve("seeds"));
    Planted.VERDICTS.program(seeds.resolve("passing"), "publish+ consume+");
    Planted.VERDICTS.program(seeds.resolve("silent"), "set_value+ get_value+");
    // This crashes with or without the smp_wmb() of enter_first().
    Planted.VERDICTS.program(seeds.resolve("broken"), "enter_first enter_second check_exclusion");

    JsonNode result = barriers(seeds, "--no-silent-bugs");

    assertThat(statuses("publish", result)).containsExactly("needed");
    assertThat(statuses("consume", result)).containsExactly("needed");
    assertThat(statuses("set_value", result)).containsExactly("no-effect-seen");
    assertThat(in("set_value", result).get(0).at("/tried/effective_tests").asInt()).isPositive();
    assertThat(statuses("enter_first", result)).containsExactly("no-effect-seen", "unreached");
    assertThat(statuses("enter_second", result)).containsExactly("needed");
    assertThat(in("enter_second", result).get(0).get("weakest").asText()).isEqualTo("smp_mb()");
    assertThat(statuses("fill", result)).containsOnly("unreached");
    assertThat(result.get("barriers").findValuesAsText("file"))
        .containsOnly("planted.c", "idioms.c", "silent.c", "deferred.c");

    String finding = in("publish", result).get(0).get("finding").asText();
    JsonNode replayed = Ozz.run("reproduce", finding, "--json").json(0);
    assertThat(replayed.get("hits")).isEqualTo(replayed.get("runs"));
    Ozz.run("reproduce", finding, "--json", "--expect", "fixed").json(0);
  }

  @Test
  void aFullBarrierBetweenTwoStoresOrTwoLoadsCouldBeWeaker() throws IOException {
    Path seed = Planted.VERDICTS.program(dir.resolve("seed.syz"), "publish_fully consume_fully");

    JsonNode result =
        barriers(
            seed,
            "--focus=planted.c:" + Planted.VERDICTS.barrierLine("publish_fully"),
            "--focus=planted.c:consume_fully");

    assertThat(result.get("barriers"))
        .extracting(one -> one.get("function").asText() + " " + one.get("weakest").asText())
        .containsExactlyInAnyOrder("publish_fully smp_wmb()", "consume_fully smp_rmb()");
  }

  @ParameterizedTest
  @CsvSource({
    "publish_twice_over, consume+, smp_store_release(), 1",
    "publish_locked, consume_locked, a lock, 0"
  })
  void aBarrierWithNoEffectNamesWhatCoveredIt(String writer, String reader, String what, int offset)
      throws IOException {
    Path seed = Planted.VERDICTS.program(dir.resolve("seed.syz"), writer + " " + reader);
    int line = Planted.VERDICTS.barrierLine(writer);

    JsonNode barrier = in(writer, barriers(seed, "--focus=planted.c:" + writer)).get(0);

    assertThat(barrier.get("status").asText()).isEqualTo("no-effect-seen");
    assertThat(barrier.at("/covered_by/what").asText()).isEqualTo(what);
    assertThat(barrier.at("/covered_by/line").asInt()).isEqualTo(line + offset);
  }

  @Test
  void anEmptyCorpusIsRefused() {
    Ozz run = Ozz.run("barriers", "--workdir", dir);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("no program to run", "ozz fuzz");
  }
}
