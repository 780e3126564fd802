package dev.ozz.core.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.search.Focus;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.vm.TestReport;
import dev.ozz.core.workdir.Workdir;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BookkeepingTest {
  @TempDir Path dir;

  private static final KernelRecipe INTACT = recipe(List.of());
  private static final Event DATA = store(1);
  private static final Hint HINT =
      new Hint(
          ReorderKind.STORE_STORE,
          store(2),
          List.of(new Hint.Reordered(DATA, 9)),
          Plan.inTurn(0),
          false);
  private static final TestReport SEEN =
      new TestReport(
          1,
          1,
          0,
          List.of(new TestReport.Reordering(Plan.Action.DELAY_STORE, 0, 1, 1, 9, 0, 0, 1)),
          false);

  private static KernelRecipe recipe(List<String> dropped) {
    return new KernelRecipe(
        "6.12", "id", null, "smoke", List.of(), List.of(), List.of(), List.of(), dropped, "qemu");
  }

  private static Event store(long site) {
    return new Event(Event.word(site, Event.Kind.STORE, Event.Order.PLAIN), 1, 8 * site, 8);
  }

  private ExercisedReorderings loaded(KernelRecipe kernel) {
    ExercisedReorderings exercised = new ExercisedReorderings(Workdir.at(dir).exercised(kernel));
    exercised.load(file -> fail(file + " is not corrupt"));
    return exercised;
  }

  @Test
  void aReorderingIsDoneOnlyOnceItTookEffect() {
    ExercisedReorderings exercised = loaded(INTACT);

    assertThat(exercised.record(HINT, TestReport.NONE)).isFalse();
    assertThat(exercised.isNew(HINT)).isTrue();
    assertThat(exercised.record(HINT, SEEN)).isTrue();
    assertThat(exercised.isNew(HINT)).isFalse();
  }

  @Test
  void aReorderingThatNeverTakesEffectGetsThreePairs() {
    ExercisedReorderings exercised = loaded(INTACT);
    exercised.attempt(List.of(HINT, HINT, HINT));
    exercised.attempt(List.of(HINT));
    assertThat(exercised.isNew(HINT)).isTrue();

    exercised.attempt(List.of(HINT));
    assertThat(exercised.isNew(HINT)).isFalse();
  }

  @Test
  void reorderingsAreRememberedOnlyForTheSameKernelAndBarriers() {
    ExercisedReorderings exercised = loaded(INTACT);
    exercised.record(HINT, SEEN);
    exercised.save();

    assertThat(loaded(INTACT).isNew(HINT)).isFalse();
    assertThat(loaded(recipe(List.of("a.c:f"))).isNew(HINT)).isTrue();
  }

  @Test
  void aFlakyEdgeGetsOneMoreChanceAndNeverCounts() {
    Coverage coverage = new Coverage();
    IntList both = IntList.of(1, 2);

    assertThat(coverage.confirm(coverage.claim(both), IntList.of(1)).toIntArray())
        .containsExactly(1);
    IntSet again = coverage.claim(both);
    assertThat(again.toIntArray()).containsExactly(2);
    coverage.confirm(again, IntList.of(1));

    assertThat(coverage.claim(both).toIntArray()).isEmpty();
    assertThat(coverage.size()).isEqualTo(1);
  }

  @Test
  void aFocusIsAWholePathComponentAndMustMatchSomething() {
    SiteTable sites =
        SiteTable.of(
            List.of(new Site(DATA.word(), List.of(new Site.Frame("fs/pipe.c", "f", 1)), 0)));

    assertThat(Focus.on(List.of("./fs/"), sites).allows(HINT)).isTrue();
    assertThatThrownBy(() -> Focus.on(List.of("fs/pi"), sites))
        .isInstanceOf(OzzException.class)
        .hasMessageContaining("fs/pi");
  }
}
