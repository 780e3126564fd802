package dev.ozz.core.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.fuzz.CampaignStats;
import dev.ozz.core.fuzz.Crossings;
import dev.ozz.core.fuzz.Evidence;
import dev.ozz.core.fuzz.FocusFunction;
import dev.ozz.core.fuzz.Reach;
import dev.ozz.core.hint.BarrierPosition;
import dev.ozz.core.patch.ChangedLine;
import dev.ozz.core.patch.PatchScope;
import dev.ozz.core.patch.RemovedBarrier;
import dev.ozz.core.report.Blame;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.testbed.SilentFindings;
import dev.ozz.core.workdir.FindingFolder;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GateTest {
  private static final String PLACE = "kernel/watch_queue.c:post_one_notification";
  private static final Finding FINDING =
      new FindingFolder(
              Path.of(
                  System.getProperty("ozz.root"), "ozz-core/src/test/resources/findings/format-1"))
          .readFinding();

  @TempDir Path dir;

  private static final ChangedLine LINE =
      new ChangedLine("a.c", 7, "give", true, LongSet.of(1), LongSet.of(1, 2));
  private static final FocusFunction NEIGHBOUR = new FocusFunction("a.c", "take", Reach.REORDERED);

  private static Evidence evidence(
      int effective, Reach line, Reach function, Crossings crossings, FocusFunction... functions) {
    return new Evidence(
        new CampaignStats(Duration.ofSeconds(9), 100, 20, effective, effective, 0, 0, List.of(), 0),
        List.of(functions),
        sites -> sites.contains(2) ? function : sites.contains(1) ? line : Reach.UNREACHED,
        barrier -> crossings,
        false,
        Optional.empty());
  }

  private static Evidence ran(int effective, FocusFunction... functions) {
    return evidence(effective, Reach.REACHED, Reach.REACHED, Crossings.NONE, functions);
  }

  private static Gate judgePatch(Evidence evidence, ChangedLine line, RemovedBarrier... removed) {
    PatchScope patch = new PatchScope("my.patch", Set.of("a.c"), List.of(line), List.of(removed));
    return Gate.judge(
        List.of(), Baseline.EMPTY, new Requirements(evidence, List.of(patch), Map.of()), List.of());
  }

  private static Requirements without(int effective) {
    return new Requirements(ran(effective), List.of(), Map.of());
  }

  @ParameterizedTest
  @CsvSource({
    "LOST_WAKE_UP, , false",
    "WRONG_DATA, PRE_EXISTING, false",
    "WRONG_RESULT, , true",
    "WRONG_RESULT, PRE_EXISTING, true",
    "WRONG_RESULT, UNKNOWN, false",
    "WRONG_RESULT, INTRODUCED, false"
  })
  void onlyAnUnusualResultThatNoPatchBroughtPasses(
      SilentBug.Symptom symptom, Blame.Status status, boolean passes) {
    Finding finding =
        SilentFindings.of(FINDING, symptom)
            .withBlame(status == null ? null : new Blame(status, List.of(), 1, "x"));

    Gate gate =
        Gate.judge(
            List.of(new Gate.Found(finding, Set.of(finding.id()))),
            Baseline.EMPTY,
            without(1),
            List.of());

    assertThat(gate.passed()).isEqualTo(passes);
    assertThat(gate.unusual()).hasSize(passes ? 1 : 0);
  }

  private Gate judgeFinding(String baseline) throws IOException {
    Baseline read = Baseline.read(Files.writeString(dir.resolve("known"), baseline));
    return Gate.judge(
        List.of(new Gate.Found(FINDING, Set.of(FINDING.id()))), read, without(1), List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "REACHED,   REACHED,   PASSED",
    "UNREACHED, REORDERED, 'a.c:7, in give(), which never ran, although its function did'",
    "UNREACHED, UNREACHED, 'changes give() in a.c, which no call ran'"
  })
  void aPatchPassesOnlyIfItsLineRan(Reach line, Reach function, String last) {
    Gate gate = judgePatch(evidence(5, line, function, Crossings.NONE, NEIGHBOUR), LINE);

    assertThat(gate.passed()).isEqualTo(last.equals("PASSED"));
    assertThat(gate.lines())
        .containsExactly(new Requirements.Line("a.c", 7, "give", gate.passed()));
    assertThat(gate.explain()).last().asString().contains(last).doesNotContain("--time");
    assertThat(gate.evidence())
        .anyMatch(fact -> fact.contains("20 reorder tests"))
        .anyMatch(fact -> fact.endsWith(gate.passed() ? "1 of 1 ran." : "0 of 1 ran."));
  }

  @Test
  void aReorderingElsewhereDoesNotTestAPatch() {
    Gate gate =
        judgePatch(
            ran(
                5,
                new FocusFunction("a.c", "give", Reach.REACHED),
                new FocusFunction("b.c", "give", Reach.REORDERED)),
            LINE);

    assertThat(gate.untested())
        .singleElement()
        .asString()
        .contains("Nothing was reordered in the files of my.patch");
  }

  @Test
  void aChangedLineThatIsNotCompiledFails() {
    Gate gate =
        judgePatch(
            ran(5, NEIGHBOUR), new ChangedLine("a.c", 7, "", true, LongSet.of(), LongSet.of()));

    assertThat(gate.untested()).singleElement().asString().contains("a.c:7", "--config");
  }

  @ParameterizedTest
  @CsvSource({
    "3, 0, 8, 2, true,  '8 tests crossed that place, and 2 of them took effect'",
    "3, 2, 0, 0, true,  a lock or another barrier still orders it",
    "3, 0, 0, 0, false, never used the memory on both sides",
    "3, 2, 8, 0, false, none of the 8 tests across it took effect"
  })
  void aRemovedBarrierMustBeCrossedOrShownToOrderNothing(
      int pairs, int ordered, int tests, int effective, boolean passes, String said) {
    Crossings crossings = new Crossings(pairs, ordered, tests, effective);
    RemovedBarrier removed = new RemovedBarrier("smp_wmb", LINE, BarrierPosition.at(LongSet.of(1)));

    Gate gate =
        judgePatch(evidence(5, Reach.REACHED, Reach.REACHED, crossings, NEIGHBOUR), LINE, removed);

    assertThat(gate.passed()).isEqualTo(passes);
    assertThat(passes ? gate.evidence() : gate.untested())
        .anyMatch(line -> line.contains("smp_wmb()") && line.contains(said));
  }

  @ParameterizedTest
  @CsvSource({"UNREACHED, --seeds", "REACHED, outside a lock", "TRIED, more --time"})
  void eachFocusNeedsAReorderingOfItsOwn(Reach reach, String advice) {
    Evidence evidence = ran(5, NEIGHBOUR, new FocusFunction("fs/b.c", "give", reach));

    Requirements requirements =
        new Requirements(
            evidence, List.of(), Map.of("a.c", List.of("a.c"), "./fs/", List.of("./fs/")));

    assertThat(requirements.unmet()).singleElement().asString().contains("./fs/", advice);
  }

  @ParameterizedTest
  @CsvSource({"0, false", "1, true"})
  void withoutAFocusOneReorderingMustStillTakeEffect(int effective, boolean passes) {
    assertThat(Gate.judge(List.of(), Baseline.EMPTY, without(effective), List.of()).passed())
        .isEqualTo(passes);
  }

  @Test
  void aCrashWithoutAVerdictFails() {
    Gate gate = Gate.judge(List.of(), Baseline.EMPTY, without(1), List.of(dir));

    assertThat(gate.passed()).isFalse();
    assertThat(gate.untested()).singleElement().asString().contains(dir.toString());
  }

  @Test
  void aFindingFailsUnlessTheBaselineListsIt() throws IOException {
    Gate other = judgeFinding("kernel/watch_queue.c:post_one\n0123456789ab\n# " + PLACE);
    assertThat(other.passed()).isFalse();
    assertThat(other.barriers()).containsExactly(PLACE);

    for (String entry :
        List.of(FINDING.id(), "\ufeff# known\r\n\r\n  ./" + PLACE + "() # why\r\n")) {
      Gate listed = judgeFinding(entry);
      assertThat(listed.passed()).isTrue();
      assertThat(listed.baselined()).containsExactly(FINDING.id());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"fs/pipe.c", "fs/pipe.c:320", "3f9c", "fs/pipe.c:a fs/pipe.c:b"})
  void aBaselineLineThatIsUnclearIsRefused(String line) {
    assertThatThrownBy(() -> judgeFinding("\n" + line))
        .isInstanceOf(OzzException.class)
        .hasMessageContainingAll("known:2", line, "FILE:FUNCTION");
  }
}
