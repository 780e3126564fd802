package dev.ozz.core.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.fuzz.FocusFunction;
import dev.ozz.core.fuzz.Reach;
import dev.ozz.core.report.Finding;
import dev.ozz.core.workdir.FindingFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

  private static Gate judgePatch(Optional<String> changed, FocusFunction... reach) {
    Scope patch =
        new Scope("my.patch", Set.of("a.c"), List.of(new ChangedFunction("a.c", 7, changed)));
    return Gate.judge(List.of(), Baseline.EMPTY, List.of(patch), List.of(reach), List.of());
  }

  private Gate judgeFinding(String baseline) throws IOException {
    Baseline read = Baseline.read(Files.writeString(dir.resolve("known"), baseline));
    return Gate.judge(List.of(FINDING), read, List.of(), List.of(), List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "REORDERED, UNREACHED,",
    "REACHED,   REORDERED,",
    "REACHED,   REACHED,   Nothing was reordered in the files of my.patch",
    "UNREACHED, REORDERED, changes give() in a.c",
    "UNTESTED,  REORDERED, changes give() in a.c"
  })
  void aPatchPassesOnlyIfItsFunctionRanAndItsFileWasReordered(
      Reach changed, Reach neighbour, String complaint) {
    Gate gate =
        judgePatch(
            Optional.of("give"),
            new FocusFunction("a.c", "give", changed),
            new FocusFunction("a.c", "take", neighbour),
            new FocusFunction("elsewhere.c", "give", Reach.REORDERED));

    assertThat(gate.passed()).isEqualTo(complaint == null);
    assertThat(gate.explain())
        .singleElement()
        .asString()
        .contains(gate.passed() ? "PASSED" : complaint);
  }

  @Test
  void aChangedFunctionThatIsNotCompiledFails() {
    Gate gate = judgePatch(Optional.empty(), new FocusFunction("a.c", "take", Reach.REORDERED));

    assertThat(gate.untested()).singleElement().asString().contains("a.c:7", "--config");
  }

  @ParameterizedTest
  @CsvSource({"REACHED, false", "REORDERED, true"})
  void aPlainFocusNeedsOneReordering(Reach reach, boolean passes) {
    List<FocusFunction> focus = List.of(new FocusFunction("a.c", "give", reach));

    assertThat(Gate.judge(List.of(), Baseline.EMPTY, List.of(), focus, List.of()).passed())
        .isEqualTo(passes);
  }

  @Test
  void aCrashWithoutAVerdictFails() {
    Gate gate = Gate.judge(List.of(), Baseline.EMPTY, List.of(), List.of(), List.of(dir));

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
