package dev.ozz.core.workdir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.report.Blame;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.report.TextReport;
import dev.ozz.core.report.ThreadName;
import dev.ozz.core.testbed.SilentFindings;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.Operand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FindingFolderTest {
  /** A folder as format 1 has it. Every later ozz must go on reading it. */
  private static final Path FORMAT_1 =
      Path.of(System.getProperty("ozz.root"), "ozz-core/src/test/resources/findings/format-1");

  @TempDir Path dir;

  private static FullFinding sample() {
    return new FindingFolder(FORMAT_1).read();
  }

  private FindingFolder edited(String file, UnaryOperator<String> edit) throws IOException {
    FindingFolder folder = Workdir.at(dir).save(sample());
    Path path = folder.dir().resolve(file);
    Files.writeString(path, edit.apply(Files.readString(path)));
    return folder;
  }

  @Test
  void whatIsWrittenTodayIsFormatOne() throws IOException {
    Path saved = Workdir.at(dir).save(sample()).dir();

    for (String file : List.of("finding.json", "program.json", "program.syz", "console.log")) {
      assertThat(saved.resolve(file)).hasContent(Files.readString(FORMAT_1.resolve(file)));
    }
  }

  @Test
  void aFindingThatListsNoThreadsHasItsTwoCalls() {
    Finding finding = sample().finding();

    assertThat(finding.threadNames())
        .containsExactlyElementsOf(
            finding.test().calls().stream()
                .map(call -> ThreadName.of(finding.calls().get(call), null))
                .toList())
        .hasSize(2);
  }

  @Test
  void everyKindOfMemoryWriteSurvives() {
    Operand result = new Operand.Result(0, 2, -1, Long.MIN_VALUE);
    List<MemoryWrite> writes =
        List.of(
            new MemoryWrite.Bytes(1, new byte[] {0, -1}),
            new MemoryWrite.Scalar(2, 4, MemoryWrite.Format.HEX, 3, 5, result),
            new MemoryWrite.Checksum(3, List.of(new MemoryWrite.Chunk(true, -2, 4))));
    ExecutableCall call =
        new ExecutableCall(
            "c",
            -1,
            writes,
            List.of(result),
            0,
            List.of(),
            List.of(new ExecutableCall.Output(8, 3)),
            true,
            2,
            3,
            4L);
    FullFinding sample = sample();
    Executable program =
        new Executable(Collections.nCopies(sample.finding().calls().size(), call), 1);

    FindingFolder saved = Workdir.at(dir).save(new FullFinding(sample.finding(), "", program, ""));

    assertThat(saved.read().executable()).usingRecursiveComparison().isEqualTo(program);
  }

  @Test
  void theSameCauseIsOneFindingWithMoreTitles() {
    Workdir workdir = Workdir.at(dir);
    workdir.save(sample());
    FindingFolder folder =
        workdir.save(sample().with(sample().finding().withTitles(List.of("other"))));

    assertThat(workdir.findings()).containsExactly(folder);
    assertThat(folder.readFinding().otherTitles()).containsExactly("other");
    assertThat(folder.dir().resolve("report.txt")).content().contains("Also:     other");
  }

  @Test
  void aWorseFailureTakesThePlaceOfAMilderOneAndNeverTheOtherWayRound() throws IOException {
    FullFinding crash = sample();
    FullFinding odd =
        crash.with(SilentFindings.of(crash.finding(), SilentBug.Symptom.WRONG_RESULT));
    Workdir workdir = Workdir.at(dir);
    FindingFolder folder = workdir.save(odd);
    Files.writeString(folder.dir().resolve("notes"), "mine");

    workdir.save(crash);
    workdir.save(odd);

    assertThat(folder.readFinding().title()).isEqualTo(crash.finding().title());
    assertThat(folder.readFinding().silent()).isNull();
    assertThat(folder.readFinding().otherTitles()).containsExactly("wrong result");
    assertThat(folder.dir().resolve("notes")).hasContent("mine");
    assertThat(dir.resolve("findings").toFile().list()).hasSize(1);
  }

  @Test
  void runsThatSaveItAtOnceMakeOneFindingWithAllTheirTitles() throws InterruptedException {
    FullFinding sample = sample();
    List<String> titles = IntStream.range(0, 8).mapToObj(run -> "title " + run).toList();
    ExecutorService runs = Executors.newFixedThreadPool(titles.size());
    List<Callable<FindingFolder>> saves = new ArrayList<>();
    for (String title : titles) {
      saves.add(
          () -> Workdir.at(dir).save(sample.with(sample.finding().withTitles(List.of(title)))));
    }

    assertThat(runs.invokeAll(saves))
        .allSatisfy(save -> assertThat(save).succeedsWithin(Duration.ZERO));
    runs.shutdown();

    assertThat(dir.resolve("findings").toFile().list()).hasSize(1);
    assertThat(Workdir.at(dir).findings().get(0).readFinding().otherTitles())
        .containsExactlyInAnyOrderElementsOf(titles);
  }

  @Test
  void theCountOfTestsIsThatOfTheLastRunsFirstCrash() {
    Workdir.at(dir).save(sample());
    Workdir nextRun = Workdir.at(dir);
    nextRun.save(sample().with(sample().finding().withTestsToTrigger(70)));
    FindingFolder folder = nextRun.save(sample().with(sample().finding().withTestsToTrigger(90)));

    assertThat(folder.readFinding().testsToTrigger()).isEqualTo(70);
  }

  @Test
  void aPatchTravelsWithTheFolder() throws IOException {
    Path patch = Files.writeString(dir.resolve("fix.patch"), "the patch");
    KernelRecipe kernel =
        new KernelRecipe(
            "6.12",
            "id",
            null,
            "smoke",
            List.of(),
            List.of(),
            List.of(patch.toString(), "v1..v2"),
            List.of(),
            List.of(),
            "qemu");
    Path saved = Workdir.at(dir).save(sample().with(sample().finding().withKernel(kernel))).dir();
    Files.delete(patch);

    FindingFolder moved = new FindingFolder(Files.move(saved, dir.resolve("moved")));

    List<String> reverted = moved.readFinding().kernel().revert();
    assertThat(Path.of(reverted.get(0))).hasContent("the patch");
    assertThat(reverted.get(1)).isEqualTo("v1..v2");
  }

  @Test
  void unknownKeysAndAnEditorsLineEndsDoNoHarm() throws IOException {
    FindingFolder folder =
        edited(
            "finding.json",
            text -> "\ufeff{\"later\": 1," + text.substring(1).replace("\n", "\r\n"));

    assertThat(folder.readFinding()).isEqualTo(sample().finding());
  }

  @Test
  void aBlameThatWasCheckedIsNotReplacedByOneThatWasNot() {
    Blame checked =
        new Blame(Blame.Status.INTRODUCED, sample().finding().kernel().changes(), 9, null);
    Workdir workdir = Workdir.at(dir);
    assertThat(workdir.save(sample()).readFinding().weakened()).isFalse();

    workdir.save(sample().with(sample().finding().withBlame(checked)));
    FindingFolder folder =
        workdir.save(sample().with(sample().finding().withBlame(Blame.unknown("cut short"))));

    assertThat(folder.readFinding().blame()).isEqualTo(checked);
    assertThat(folder.dir().resolve("report.txt")).content().contains("Weakened");
  }

  @Test
  void aNewerFormatIsRefused() throws IOException {
    FindingFolder folder = edited("finding.json", text -> "{\"format\": 2}");

    assertThatThrownBy(folder::read)
        .isInstanceOf(OzzException.class)
        .hasMessageContaining("Upgrade");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "{\"format\": 1", "{\"format\": 1}"})
  void aDamagedFileIsNamed(String content) throws IOException {
    FindingFolder folder = edited("finding.json", text -> content);

    assertThatThrownBy(folder::read)
        .isInstanceOf(OzzException.class)
        .hasMessageContaining("finding.json is damaged");
  }

  @Test
  void aNullWhereAValueBelongsIsDamage() throws IOException {
    FindingFolder folder = edited("finding.json", text -> text.replace("\"smoke\"", "null"));

    assertThatThrownBy(folder::read)
        .isInstanceOf(OzzException.class)
        .hasMessageContaining("preset");
  }

  @Test
  void textFromTheGuestCannotSteerATerminal() throws IOException {
    FindingFolder folder = edited("console.log", text -> "\u001b[2J" + text);

    assertThat(TextReport.full(folder.read(), folder.dir()))
        .contains("[2J")
        .doesNotContain("\u001b");
  }
}
