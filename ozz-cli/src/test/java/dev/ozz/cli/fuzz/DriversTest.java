package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Small drivers on which a search can lose a bug: by running dry, or by putting a crash off. */
@Tag("kernel")
class DriversTest {
  private static final Path DRIVERS = Ozz.RESOURCES.resolve("drivers");
  private static final Path PUBLISH = DRIVERS.resolve("box/publish.syz");

  @TempDir Path dir;

  private Ozz run(String driver, Object... words) {
    Stream<Object> common =
        Stream.of(
            "--json",
            "--vms=1",
            "--workdir=" + dir,
            "--module=" + DRIVERS.resolve(driver + "/module"),
            "--descriptions=" + DRIVERS.resolve(driver + "/syz"));
    return Ozz.run(Stream.concat(Stream.of(words), common).toArray());
  }

  private static List<String> barriersOf(JsonNode result) {
    return result.get("findings").findValues("barrier").stream()
        .filter(JsonNode::isObject)
        .map(barrier -> barrier.get("function").asText())
        .toList();
  }

  @Test
  void aCampaignFromAnEmptyCorpusFindsABugThatNeedsOneStoreOfSeveralDelayed() throws IOException {
    JsonNode result = RingDriver.EARLY_READY.fuzzAlone(dir, "--vms=1", "--no-silent-bugs");

    assertThat(result.at("/gate/barriers/0").asText()).isEqualTo("rq.c:rq_setup");
  }

  @Test
  void aRaceAgainstTheSameReaderHidesNoBarrier() throws IOException {
    JsonNode result =
        run(
                "racy",
                "fuzz",
                "--time=10m",
                "--stop-on-finding",
                "--disable=ioctl$uaf",
                "--seeds",
                DRIVERS.resolve("racy/racy0.syz"),
                "--seeds",
                DRIVERS.resolve("racy/z-publish.syz"))
            .json(0);

    assertThat(barriersOf(result)).containsExactly("publish");
  }

  @Test
  void reproduceStopsAtTheFirstBarrierUnlessItIsAskedForAll() throws IOException {
    assertThat(barriersOf(run("box", "reproduce", PUBLISH).json(0))).hasSize(1);

    Ozz all = run("box", "reproduce", PUBLISH, "--all", "--focus=box.c");
    assertThat(barriersOf(all.json(0)))
        .containsExactlyInAnyOrder("publish_a", "publish_b", "publish_c");
    assertThat(all.err()).containsPattern("Trying hints: \\d+/\\d+");
  }

  @Test
  void aSearchThatRanOutOfTimeIsNoProofOfAFix() throws IOException {
    assertThat(
            run("box", "reproduce", PUBLISH, "--time=0s", "--expect=fixed")
                .json(1)
                .get("outcome")
                .asText())
        .isEqualTo("timed-out");
  }

  @Test
  void everyCrashThatACampaignHasSeenGetsItsVerdictBeforeItEnds() throws IOException {
    Path baseline = Files.writeString(dir.resolve("known"), "box.c:publish_a\nbox.c:publish_b\n");

    JsonNode result =
        run(
                "box",
                "fuzz",
                "--disable=ioctl$uaf",
                "--seeds",
                PUBLISH,
                "--time=12s",
                "--fail-on-finding",
                "--baseline",
                baseline)
            .json(1);

    // In this driver every reordering that takes effect crashes. How many run depends on the host.
    List<String> reordered = new ArrayList<>();
    result
        .get("focus")
        .forEach(
            one ->
                reordered.addAll(
                    one.get("status").asText().equals("reordered")
                        ? List.of(one.get("function").asText())
                        : List.of()));
    assertThat(barriersOf(result))
        .containsAll(reordered.stream().filter(name -> name.startsWith("publish")).toList());
    assertThat(FileTrees.children(dir.resolve("unjudged"))).isEmpty();
  }

  @Test
  void theSearchForNeededBarriersKeepsACrashThatNeedsNoDrop() throws IOException {
    JsonNode result = run("box", "barriers", "--seeds", DRIVERS.resolve("box/uaf.syz")).json(0);

    assertThat(result.get("findings").findValuesAsText("verdict")).containsExactly("sequential");
  }

  @Test
  void aBugThatADroppedBarrierDidNotBringWasThereBefore() throws IOException {
    JsonNode finding =
        run("box", "reproduce", PUBLISH, "--drop-barrier=box.c:use_after_free")
            .json(0)
            .at("/findings/0");

    assertThat(finding.get("weakened").asBoolean()).isFalse();
    assertThat(finding.at("/blame/status").asText()).isEqualTo("pre-existing");
  }
}
