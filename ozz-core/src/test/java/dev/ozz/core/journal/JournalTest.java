package dev.ozz.core.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.SourceFiles;
import dev.ozz.core.vm.TestReport;
import dev.ozz.core.workdir.Workdir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JournalTest {
  private static final RunLog.Setup SETUP =
      new RunLog.Setup("6.12", "smoke", List.of(), "qemu", "tcg", 1, null);

  /** Site n is a header's helper, called on line n of a.c. */
  private static final SiteTable SITES = SiteTable.of(List.of(site(1), site(2), site(3)));

  @TempDir Path dir;
  private final List<String> warnings = new ArrayList<>();

  private record OneText(String text) implements SourceFiles {
    @Override
    public Optional<List<String>> lines(String file) {
      return Optional.of(text.lines().toList());
    }

    @Override
    public List<String> fileNames() {
      return List.of("a.c", "a.h");
    }
  }

  private static Site site(int id) {
    return new Site(
        Event.word(id, Event.Kind.STORE, Event.Order.ONCE),
        List.of(new Site.Frame("a.h", "helper", 9), new Site.Frame("a.c", "work", id)),
        0);
  }

  private static Sample at(long millis, long tests) {
    return new Sample(millis, 0, tests, 0, (int) tests, 0);
  }

  private Journal journal(String source, SiteMarks marks) {
    return new Journal(Workdir.at(dir), SETUP, SITES, new OneText(source), marks);
  }

  private static SiteMarks reaching(int id) {
    SiteMarks marks = new SiteMarks();
    marks.add(List.of(new Event(site(id).word(), 1, 0x1000, 4)));
    return marks;
  }

  @Test
  void theLinesOfRunsAddUpWhileTheSourceIsTheSame() {
    SiteMarks reordering = new SiteMarks();
    TestReport.Reordering delayed =
        new TestReport.Reordering(Plan.Action.DELAY_STORE, 0, 2, 1, 77, 0x1000, 0, 1);
    reordering.add(new TestReport(1, 1, 0, List.of(delayed), false));
    History history = new History(Workdir.at(dir));

    journal("a\nb\nc", reaching(1)).finish(at(1000, 1));
    assertThat(history.lines(warnings::add).get("a.c").get(0).covered()).containsExactly(1);
    journal("a\nb\nc", reordering).finish(at(1000, 1));

    assertThat(history.lines(warnings::add)).containsOnlyKeys("a.c");
    FileLines lines = history.lines(warnings::add).get("a.c").get(0);
    assertThat(lines.instrumented()).containsExactly(1, 2, 3);
    assertThat(lines.covered()).containsExactly(1, 2);
    assertThat(lines.reordered()).containsExactly(2);
    assertThat(history.source(lines)).containsExactly("a", "b", "c");
    assertThat(warnings).isEmpty();
  }

  @Test
  void eachTextOfAnEditedFileHasItsOwnLines() throws InterruptedException {
    History history = new History(Workdir.at(dir));
    journal("old", reaching(1)).finish(at(1000, 1));
    // Runs are ordered by the millisecond in which they start.
    Thread.sleep(2);
    journal("new", reaching(2)).finish(at(1000, 1));

    assertThat(history.lines(warnings::add).get("a.c"))
        .map(text -> history.source(text) + " " + text.covered())
        .containsExactly("[new] [2]", "[old] [1]");
  }

  @Test
  void aRunIsLiveUntilItFinishesOrFallsSilent() {
    Journal journal = journal("", new SiteMarks());
    History history = new History(Workdir.at(dir));

    journal.note(at(0, 0));
    RunLog running = history.runs(warnings::add).get(0);
    journal.finish(at(10, 5));

    Instant start = Instant.ofEpochMilli(running.started());
    assertThat(running.isLive(start)).isTrue();
    assertThat(running.isLive(start.plusSeconds(600))).isFalse();
    assertThat(history.runs(warnings::add)).singleElement().matches(run -> !run.isLive(start));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "null", "[]", "{\"format\":1", "{\"format\":1}", "{\"format\":2}"})
  void aDamagedLogIsNamedAndHidesNoOther(String text) throws IOException {
    journal("a", reaching(1)).finish(at(1000, 1));
    Files.writeString(dir.resolve("runs/bad.json"), text);
    Files.writeString(dir.resolve("lines/bad.json"), text);
    History history = new History(Workdir.at(dir));

    assertThat(history.runs(warnings::add)).hasSize(1);
    assertThat(history.lines(warnings::add)).containsOnlyKeys("a.c");
    assertThat(warnings).hasSize(2).allMatch(warning -> warning.contains("bad.json"));
  }

  @Test
  void aJournalThatCannotBeWrittenStopsNothingAndIsTriedAgain() throws IOException {
    Journal journal = journal("a", reaching(1));
    Files.writeString(dir.resolve("lines"), "in the way");
    journal.note(at(60_000, 1));
    Files.delete(dir.resolve("lines"));

    journal.finish(at(61_000, 1));

    assertThat(new History(Workdir.at(dir)).lines(warnings::add)).containsOnlyKeys("a.c");
  }

  @Test
  void runsSideBySideAddUpAndIdleTimeIsCutOut() {
    List<Sample> samples = List.of(at(0, 0), at(10_000, 100));
    Timeline timeline =
        new Timeline(
            List.of(
                new RunLog(1, 900_000, true, SETUP, samples),
                new RunLog(1, 50_000, true, SETUP, samples),
                new RunLog(1, 55_000, true, SETUP, samples)));

    assertThat(timeline.millis()).isEqualTo(25_000);
    assertThat(timeline.sum(10_000, Sample::reorderTests)).isEqualTo(150);
    assertThat(timeline.sum(25_000, Sample::reorderTests)).isEqualTo(300);
    assertThat(timeline.best(25_000, run -> true, Sample::edges)).hasValue(100);
    assertThat(timeline.best(20_000, run -> true, Sample::edges)).hasValue(50);
    assertThat(timeline.best(20_000, run -> run.started() == 50_000, Sample::edges)).isEmpty();
  }

  @Property(seed = "1", tries = 50)
  void aSeriesStaysSmallEvenAndUpToDate(@ForAll @IntRange(min = 1, max = 400_000) int ticks) {
    Series series = new Series();
    for (int tick = 1; tick <= ticks; tick++) {
      series.add(at(250L * tick, tick));
    }

    List<Sample> samples = series.samples();
    assertThat(samples).hasSizeLessThanOrEqualTo(Series.CAPACITY);
    assertThat(samples).startsWith(at(0, 0)).endsWith(at(250L * ticks, ticks));
    for (int i = 1; i < samples.size(); i++) {
      assertThat(samples.get(i).millis() - samples.get(i - 1).millis())
          .isBetween(1L, Math.max(500, 250L * ticks / 100));
    }
  }
}
