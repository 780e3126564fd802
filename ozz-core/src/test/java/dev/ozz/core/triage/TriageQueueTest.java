package dev.ozz.core.triage;

import static dev.ozz.core.testbed.FakeKernel.DATA;
import static dev.ozz.core.testbed.FakeKernel.FIRST_BARRIER;
import static dev.ozz.core.testbed.FakeKernel.FIRST_BARRIER_SITE;
import static dev.ozz.core.testbed.FakeKernel.FLAG;
import static dev.ozz.core.testbed.FakeKernel.OTHER_DATA;
import static dev.ozz.core.testbed.FakeKernel.OTHER_FLAG;
import static dev.ozz.core.testbed.FakeKernel.SECOND_BARRIER;
import static dev.ozz.core.testbed.FakeKernel.drops;
import static dev.ozz.core.testbed.FakeKernel.failure;
import static dev.ozz.core.testbed.FakeKernel.overtakes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.report.Blame;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.report.TextReport;
import dev.ozz.core.runner.Cancelled;
import dev.ozz.core.testbed.FakeKernel;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.vm.Job;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** From a failure to a finding with its blame and its id, without a guest. */
class TriageQueueTest {
  private static final Function<Job, String> MISSING_BARRIER =
      job -> overtakes(job, DATA, FLAG) ? "take" : null;
  private static final Failure FAILURE = failure("take", DATA, FLAG);

  private final FakeKernel kernel = new FakeKernel();

  @TempDir Path dir;

  @BeforeEach
  void plantABug() {
    kernel.crashesIn = MISSING_BARRIER;
  }

  private TriageQueue queueOf(Target target) {
    return new TriageQueue(target, Workdir.at(dir), TriageQueue.Options.DEFAULT, Progress.SILENT);
  }

  private TriageQueue judged(Target target, Failure... failures) {
    TriageQueue queue = queueOf(target);
    for (Failure failure : failures) {
      queue.add(failure, target.start());
      queue.judgeAll(target.start());
    }
    return queue;
  }

  private Finding findingOf(Target target) {
    return judged(target, FAILURE).findings().get(0).readFinding();
  }

  private static List<String> summaries(TriageQueue queue) {
    return queue.findings().stream()
        .map(FindingFolder::readFinding)
        .map(
            one ->
                one.verdict()
                    + " "
                    + (one.reordering() == null
                        ? one.function()
                        : one.reordering().barrier().function()))
        .toList();
  }

  private List<Path> onDisk() {
    return FileTrees.children(dir.resolve("unjudged"));
  }

  private Path patch(String name, String content) {
    AtomicFiles.write(dir.resolve(name), content);
    return dir.resolve(name);
  }

  private static Failure silent(SilentBug.Symptom symptom, long delayed) {
    Failure crash = failure("other", delayed, OTHER_FLAG);
    SilentBug bug = new SilentBug(symptom, 0, "returns 0", null);
    return new Failure(crash.crash(), crash.program(), crash.scenario(), bug, 1, List.of());
  }

  @Test
  void onlyAnUnusualResultIsPutDownToAKnownReorderingUnjudged() {
    TriageQueue queue = judged(kernel.target(), FAILURE);

    assertThat(queue.isCovered(silent(SilentBug.Symptom.WRONG_RESULT, DATA))).isTrue();
    assertThat(queue.isCovered(silent(SilentBug.Symptom.WRONG_RESULT, OTHER_DATA))).isFalse();
    assertThat(queue.isCovered(silent(SilentBug.Symptom.WRONG_DATA, DATA))).isFalse();
  }

  @Test
  void aFailureIsOnDiskFromTheMomentItIsSeenUntilItHasAVerdict() {
    Target target = kernel.target();
    TriageQueue queue = queueOf(target);

    queue.add(FAILURE, target.start());
    assertThat(queue.unjudged())
        .singleElement()
        .satisfies(file -> assertThat(file).content().endsWith(FakeKernel.PROGRAM.text()));

    queue.judgeAll(target.start());
    assertThat(summaries(queue)).containsExactly("reordering give");
    assertThat(queue.unjudged()).isEmpty();
    assertThat(onDisk()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 5, 12})
  void aTriageThatIsCutShortAnywhereIsFinishedByTheNextRun(int batches) {
    Target target = kernel.target();
    TriageQueue first = queueOf(target);
    AtomicInteger left = new AtomicInteger(batches);
    first.add(FAILURE, target.start());

    assertThatThrownBy(() -> first.judgeAll(target.start(() -> left.getAndDecrement() == 0)))
        .isInstanceOf(Cancelled.class);
    assertThat(first.unjudged()).hasSize(1);

    TriageQueue next = queueOf(target);
    assertThat(next.resume(DescriptionLoader::embedded, any -> true))
        .hasSameElementsAs(first.unjudged());
    next.judgeAll(target.start());
    assertThat(next.findings().get(0).readFinding().calls()).containsExactly("close", "fstat");
    assertThat(onDisk()).isEmpty();
  }

  @Test
  void aFailureThatWaitsForItsTurnIsOnDiskAndOutlastsAnotherOfItsProgram() {
    kernel.crashesIn =
        job -> overtakes(job, DATA, FLAG) || overtakes(job, OTHER_DATA, OTHER_FLAG) ? "take" : null;
    Target target = kernel.target();
    TriageQueue queue = queueOf(target);
    queue.add(FAILURE, target.start());
    queue.add(failure("take", OTHER_DATA, OTHER_FLAG), target.start());

    queue.judgeUrgent(target.start());
    assertThat(queue.unjudged()).singleElement().satisfies(file -> assertThat(file).exists());

    queue.judgeAll(target.start());
    assertThat(summaries(queue)).containsExactly("reordering give", "reordering give_other");
  }

  @Test
  void anotherKernelLeavesAFailureAlone() {
    Target weakened = kernel.target(FIRST_BARRIER);
    queueOf(weakened).add(FAILURE, weakened.start());

    assertThat(queueOf(kernel.target()).resume(DescriptionLoader::embedded, any -> true)).isEmpty();
    assertThat(onDisk()).isNotEmpty();
  }

  @Test
  void aRaceThatFailsTheSameHintHidesNoBarrierHoweverOftenItIsSeen() {
    kernel.crashesIn =
        job ->
            FakeKernel.calls(job, "dup")
                    && job.pair() != null
                    && !job.pair().plan().points().isEmpty()
                ? "take"
                : MISSING_BARRIER.apply(job);
    TestProgram withoutRace = TestProgram.of(FakeKernel.PROGRAM.parsed().orElseThrow().without(0));

    TriageQueue queue =
        judged(
            kernel.target(),
            FAILURE,
            FAILURE,
            FAILURE,
            FAILURE,
            FAILURE,
            failure(withoutRace, "take", DATA, FLAG));

    assertThat(summaries(queue)).containsExactly("race take", "reordering give");
    assertThat(queue.results()).hasSize(2);
  }

  @Test
  void otherHintsAcrossAKnownBarrierOnlyAddTheirTitles() {
    kernel.crashesIn =
        job ->
            overtakes(job, DATA, FLAG) && FakeKernel.calls(job, "dup")
                ? "use"
                : MISSING_BARRIER.apply(job);
    TestProgram shorter = TestProgram.of(FakeKernel.PROGRAM.parsed().orElseThrow().without(0));

    TriageQueue queue =
        judged(
            kernel.target(),
            failure(shorter, "take", DATA, FLAG),
            failure("use", DATA, OTHER_FLAG));

    assertThat(queue.results()).hasSize(1);
    assertThat(queue.findings().get(0).readFinding().otherTitles())
        .containsExactly("KASAN: null-ptr-deref Read in use");
    assertThat(onDisk()).isEmpty();
  }

  @Test
  void aCrashThatTriageMeetsOnItsWayGetsItsOwnVerdict() {
    kernel.crashesIn =
        job -> overtakes(job, OTHER_DATA, OTHER_FLAG) ? "take_other" : MISSING_BARRIER.apply(job);

    assertThat(summaries(judged(kernel.target(), FAILURE)))
        .containsExactly("reordering give", "reordering give_other");
  }

  @Test
  void onlyTheDroppedBarrierThatAFindingNeedsHasWeakenedIt() {
    kernel.crashesIn = job -> drops(job, FIRST_BARRIER_SITE) ? MISSING_BARRIER.apply(job) : null;

    Finding finding = findingOf(kernel.target(SECOND_BARRIER, FIRST_BARRIER));

    assertThat(finding.weakened()).isTrue();
    assertThat(TextReport.summary(finding, dir))
        .contains(
            "Weakened: --drop-barrier " + FIRST_BARRIER,
            "Changed:  --drop-barrier " + SECOND_BARRIER);
  }

  @Test
  void aBugThatNeedsNoDropWasThereBefore() {
    Finding finding = findingOf(kernel.target(FIRST_BARRIER));

    assertThat(finding.blame().status()).isEqualTo(Blame.Status.PRE_EXISTING);
    assertThat(TextReport.summary(finding, dir))
        .contains("was there before")
        .doesNotContain("Weakened");
  }

  @Test
  void aFailureThatNeedsNoDropOfItsOwnBelongsToTheIntactKernel() {
    TriageQueue queue = judged(kernel.target(), FAILURE.dropping(List.of(FIRST_BARRIER)));

    assertThat(queue.findings().get(0).readFinding().kernel().dropBarrier()).isEmpty();
  }

  @Test
  void ofASeriesThePatchThatBroughtTheBugIsBlamed() {
    Path bad = patch("bad.patch", "bad");
    kernel.applying(patch("first.patch", "first"), bad, patch("last.patch", "last"));
    kernel.withPatches = patches -> patches.contains(bad.toString()) ? kernel : new FakeKernel();

    Finding finding = findingOf(kernel.target());

    assertThat(finding.kernel().changes())
        .filteredOn(finding.blame()::fallsOn)
        .singleElement()
        .satisfies(change -> assertThat(Path.of(change.value())).hasContent("bad"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"take", "take_before_it_was_renamed"})
  void aPatchThatOnlyKeepsOrMovesACrashIsNotBlamed(String function) {
    FakeKernel before = new FakeKernel();
    before.crashesIn = job -> overtakes(job, DATA, FLAG) ? function : null;
    kernel.applying(patch("my.patch", "mine")).withPatches = patches -> before;

    Blame blame = findingOf(kernel.target()).blame();

    assertThat(blame.status()).isEqualTo(Blame.Status.PRE_EXISTING);
    assertThat(blame.detail()).endsWith(function);
  }

  @Test
  void aKernelThatCannotBeBuiltWithoutThePatchBlamesNobody() {
    kernel.applying(patch("my.patch", "mine")).withPatches =
        patches -> {
          throw OzzException.badInput("cannot build the module");
        };

    assertThat(findingOf(kernel.target()).blame().describe())
        .contains("not known", "cannot build the module");
  }

  @Test
  void anIdFollowsThePatchsContentAndNotItsPath() {
    String id = findingOf(kernel.applying(patch("one/my.patch", "mine")).target()).id();

    assertThat(findingOf(kernel.applying(patch("two/other.patch", "mine")).target()).id())
        .isEqualTo(id);
    assertThat(findingOf(kernel.applying(patch("one/my.patch", "edited")).target()).id())
        .isNotEqualTo(id);
  }

  @Test
  void anIdThatWasMadeFromAPathKeepsItsFolderAndStillMatchesABaseline() {
    Path patch = patch("one/my.patch", "mine");
    TriageQueue.Result made = judged(kernel.applying(patch).target(), FAILURE).results().get(0);
    String byPath =
        Hash.of("reordering", "store-store give a.c:2", "--apply " + patch).substring(0, 12);
    FullFinding full = made.folder().read();
    Workdir.at(dir).save(full.with(made.finding().withId(byPath)));
    FileTrees.delete(made.folder().dir());

    assertThat(findingOf(kernel.applying(patch("two/other.patch", "mine")).target()).id())
        .isEqualTo(byPath);
    assertThat(Workdir.at(dir).findings()).hasSize(1);
    assertThat(new FindingIds(kernel).allOf(made.finding())).contains(byPath);
  }
}
