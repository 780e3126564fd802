package dev.ozz.core.build;

import static dev.ozz.core.base.Refusals.assertBadInput;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Event.Kind;
import dev.ozz.core.model.Event.Order;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.ChangedLines;
import java.util.List;
import org.junit.jupiter.api.Test;

class DroppedBarriersTest extends TinyLinuxTestBase {
  private static final Site.Frame HELPER = new Site.Frame("bitops.h", "clear_bit_unlock", 3);
  private static final Site.Frame CALLER = new Site.Frame("a.c", "caller", 50);
  private static final SiteTable SITES =
      SiteTable.of(
          List.of(
              site(Event.word(1, Kind.BARRIER, Order.WMB), post(10)),
              site(Event.word(2, Kind.RMW, Order.RELEASE), HELPER, post(11)),
              site(Event.word(3, Kind.LOAD, Order.ACQUIRE), post(12), CALLER),
              site(Event.word(4, Kind.STORE, Order.RELEASE, Event.Flag.LOCK), post(13)),
              site(Event.word(5, Kind.RMW, Order.FULL), post(13)),
              site(Event.word(6, Kind.STORE, Order.ONCE), CALLER)));

  private static Site.Frame post(int line) {
    return new Site.Frame("a.c", "post", line);
  }

  private static Site site(long word, Site.Frame... frames) {
    return new Site(word, List.of(frames), 0);
  }

  private static List<Long> dropped(String... places) {
    return DroppedBarriers.parse(List.of(places)).resolve(() -> SITES).stream()
        .map(BarrierOverride::site)
        .toList();
  }

  @Test
  void aPatchMovesTheDroppedLinesAndWhatItWritesIsNotDropped() {
    List<ChangedLines> fix = List.of(new ChangedLines("a.c", 10, 1, List.of()));
    List<ChangedLines> rewrite = List.of(new ChangedLines("a.c", 10, 1, List.of("old")));

    assertThat(DroppedBarriers.parse(List.of("a.c:post", "b.c:f")).after(fix, () -> SITES).names())
        .containsExactly("a.c:11", "a.c:12", "b.c:f");
    assertThat(DroppedBarriers.parse(List.of("a.c:9", "a.c:10")).after(fix, () -> SITES).names())
        .containsExactly("a.c:9", "a.c:11");
    assertThat(
            DroppedBarriers.parse(List.of("a.c:10", "a.c:11")).after(rewrite, () -> SITES).names())
        .containsExactly("a.c:11");
  }

  private void check(String place) {
    DroppedBarriers.parse(List.of(place)).checkAgainst(linux.plan().source());
  }

  @Test
  void dropsHelpersAndInlinedCopiesButNoLockOrFullAtomic() {
    assertThat(dropped("a.c:post")).containsExactly(1L, 2L, 3L);
    assertThat(dropped(" ./a.c:11", "bitops.h:clear_bit_unlock()")).containsExactly(2L);
    assertBadInput(() -> dropped("a.c:13"), "never dropped", "Nearest:\n  a.c:post (line 12)");
  }

  @Test
  void aBarrierDoesNotBelongToTheFunctionThatInlinesIt() {
    assertBadInput(() -> dropped("a.c:caller"), "matches nothing", "a.c:post");
  }

  @Test
  void refusesMistakesWithoutABuild() {
    linux.source("fs/pipe.c", "static int pipe_read(void)\n{\n}\nSYSCALL_DEFINE1(pipe2, int, f)\n");
    assertThatCode(() -> check("fs/pipe.c:pipe_read")).doesNotThrowAnyException();
    assertThatCode(() -> check("fs/pipe.c:__do_sys_pipe2")).doesNotThrowAnyException();
    assertBadInput(() -> check("fs/pipe.c:pipe_raed"), "Nearest:\n  fs/pipe.c:pipe_read");
    assertBadInput(() -> check("pipe.c:pipe_read"), "no such file", "fs/pipe.c");
    assertBadInput(() -> check("fs/pipe.c:5"), "has 4 lines");
    assertBadInput(() -> check("fs/pipe.c"), "FILE:FUNCTION");
  }
}
