package dev.ozz.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.Progress;
import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.search.Focus;
import dev.ozz.core.site.SiteTable;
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
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a campaign takes from its work directory, at its start and while it runs. */
class WorkdirSyncTest {
  private static final String PIPE = "pipe(&AUTO={0x0, 0x0})\n";
  private static final String EVENT = "eventfd2(0x0, 0x0)\n";

  private static final KernelRecipe KERNEL =
      new KernelRecipe(
          "6.12", "id", null, "smoke", List.of(), List.of(), List.of(), List.of(), List.of(),
          "qemu");

  private final List<String> notes = new ArrayList<>();

  @TempDir Path dir;
  private Workdir workdir;
  private Shared shared;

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
            Focus.on(List.of(), SiteTable.of(List.of())),
            crash -> true,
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
    shared =
        Shared.of(
            settings,
            new Corpus(workdir.corpus()),
            new ExercisedReorderings(workdir.exercised(KERNEL)),
            new TriageQueue(null, settings.wanted(), workdir, progress));
    WorkdirSync exchange = new WorkdirSync(shared, workdir, progress);
    exchange.resume();
    return exchange;
  }

  private List<String> runSeeds() {
    List<String> calls = new ArrayList<>();
    for (Optional<Seed> seed = shared.seeds().next();
        seed.isPresent();
        seed = shared.seeds().next()) {
      shared.seeds().record(seed.get(), SeedQueue.Fate.KEPT);
      shared.corpus().add(seed.get().program(), false, 1);
      calls.add(seed.get().program().calls().get(0).syscall().name());
    }
    return calls;
  }

  @Test
  void aProgramOfAnotherProcessIsRunOnceAndItsOwnAreNot() {
    workdir.corpus().add(PIPE);
    WorkdirSync exchange = resumed();
    assertThat(runSeeds()).containsExactly("pipe");

    workdir.corpus().add(EVENT);
    exchange.tick(Duration.ofMinutes(1));
    assertThat(runSeeds()).containsExactly("eventfd2");
    exchange.tick(Duration.ofMinutes(2));

    assertThat(runSeeds()).isEmpty();
    assertThat(shared.seeds().imported()).isEqualTo(1);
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
  void aCrashWithoutAVerdictIsKeptUntilItsProgramHasBeenSearchedAgain() {
    Path file = workdir.unjudged().add(EVENT);
    resumed();

    assertThat(shared.court().reopenOne(program -> assertThat(file).exists())).isTrue();
    assertThat(file).doesNotExist();
    assertThat(shared.court().reopenOne(program -> {})).isFalse();
  }
}
