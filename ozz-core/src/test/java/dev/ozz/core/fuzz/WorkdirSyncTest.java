package dev.ozz.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.Progress;
import dev.ozz.core.programs.Seed;
import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.search.Focus;
import dev.ozz.core.testbed.FakeKernel;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.workdir.ContentFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.select.CallFilter;
import dev.ozz.syzlang.select.CallSelection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a campaign takes from its work directory, at its start and while it runs. */
class WorkdirSyncTest {
  private static final String PIPE = "pipe(&AUTO={0x0, 0x0})\n";
  private static final String EVENT = "eventfd2(0x0, 0x0)\n";

  private static final Target TARGET = new FakeKernel().target();
  private static final KernelRecipe KERNEL = TARGET.recipe();

  private final List<String> notes = new ArrayList<>();

  @TempDir Path dir;
  private Workdir workdir;
  private final SeedQueue seeds = new SeedQueue(List.of());
  private final SeedSearches searches = new SeedSearches(Focus.EVERYWHERE, false);
  private Corpus corpus;

  @BeforeEach
  void open() {
    workdir = Workdir.at(dir);
  }

  private WorkdirSync resumed() {
    CallSelection calls =
        CallSelection.of(
            DescriptionLoader.embedded(),
            new CallFilter(List.of(), List.of(), Calls.pseudoCalls()));
    CampaignSettings settings =
        new CampaignSettings(
            calls,
            List.of(),
            Set.of(),
            Focus.EVERYWHERE,
            List.of(),
            1,
            Optional.empty(),
            Optional.empty(),
            Set.of(CampaignSettings.Flag.RESUME));
    Progress progress =
        new Progress() {
          @Override
          public void note(String message) {
            notes.add(message);
          }
        };
    corpus = new Corpus(workdir.corpus());
    WorkdirSync sync =
        new WorkdirSync(
            workdir,
            settings,
            corpus,
            new ExercisedReorderings(workdir.exercised(KERNEL)),
            seeds,
            progress);
    sync.resume(new TriageQueue(TARGET, workdir, TriageQueue.Options.DEFAULT, progress), searches);
    return sync;
  }

  private List<String> runSeeds() {
    List<String> calls = new ArrayList<>();
    for (Optional<Seed> seed = seeds.next(); seed.isPresent(); seed = seeds.next()) {
      seeds.record(seed.get(), SeedQueue.Fate.KEPT);
      corpus.add(seed.get().program(), false, 1, 1);
      calls.add(seed.get().program().calls().get(0).syscall().name());
    }
    return calls;
  }

  @Test
  void aProgramOfAnotherProcessIsRunOnceAndItsOwnAreNot() {
    workdir.corpus().add(PIPE);
    WorkdirSync sync = resumed();
    assertThat(runSeeds()).containsExactly("pipe");

    workdir.corpus().add(EVENT);
    sync.tick(Duration.ofMinutes(1));
    assertThat(runSeeds()).containsExactly("eventfd2");
    sync.tick(Duration.ofMinutes(2));

    assertThat(runSeeds()).isEmpty();
    assertThat(seeds.imported()).isEqualTo(1);
  }

  @Test
  void aCorruptFileIsSetAsideAndNamedAndOneForOtherDescriptionsStays() throws IOException {
    Path program = Files.writeString(workdir.corpus().add(PIPE), "pip\0\0");
    Path keys = Files.writeString(workdir.exercised(KERNEL).add("1f\n"), "1f\n\0\0");
    Path foreign = workdir.corpus().add("socket$unix(0x1, 0x1, 0x0)\n");
    workdir.corpus().add(EVENT);

    resumed();

    assertThat(runSeeds()).containsExactly("eventfd2");
    assertThat(foreign).exists();
    for (Path corrupt : List.of(program, keys)) {
      assertThat(corrupt).doesNotExist();
      assertThat(dir.resolve("corrupt").resolve(dir.relativize(corrupt))).exists();
      assertThat(notes).anyMatch(note -> note.contains(corrupt + " is corrupt"));
    }
  }

  @Test
  void manyListsOfReorderingsBecomeOneThatHoldsThemAll() throws IOException {
    ContentFolder folder = workdir.exercised(KERNEL);
    List<String> keys = IntStream.rangeClosed(1, 250).mapToObj(Integer::toHexString).toList();
    keys.forEach(key -> folder.add(key + "\n"));

    resumed();

    assertThat(folder.files()).hasSize(1);
    assertThat(Files.readAllLines(folder.files().get(0))).hasSameElementsAs(keys);
  }

  @Test
  void aProgramWithoutAVerdictIsKeptUntilItHasBeenSearchedToTheEnd() {
    Path file = workdir.unjudged().programs().add(EVENT);
    resumed();

    searches.next().orElseThrow().done().run();
    assertThat(file).exists();
    searches.next().orElseThrow().done().run();
    assertThat(file).doesNotExist();
    assertThat(searches.next()).isEmpty();
  }

  @Test
  void aFailureOfAnotherKernelOutlastsAQuietSearchOfThisOne() {
    FakeKernel other = new FakeKernel();
    Target weakened = other.target(FakeKernel.FIRST_BARRIER);
    TriageQueue earlier =
        new TriageQueue(weakened, workdir, TriageQueue.Options.DEFAULT, Progress.SILENT);
    earlier.add(FakeKernel.failure("take", FakeKernel.DATA, FakeKernel.FLAG), weakened.start());
    resumed();

    Stream.generate(searches::next)
        .takeWhile(Optional::isPresent)
        .forEach(task -> task.get().done().run());

    assertThat(earlier.unjudged()).singleElement().satisfies(file -> assertThat(file).exists());
    assertThat(notes).anyMatch(note -> note.contains("another kernel"));
  }
}
