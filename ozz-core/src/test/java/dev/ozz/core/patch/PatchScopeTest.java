package dev.ozz.core.patch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.hint.BarrierPosition;
import dev.ozz.core.model.Event;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.ChangedLines;
import dev.ozz.core.source.SourceFiles;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each site's id is its line. */
class PatchScopeTest implements SourceFiles {
  private static final String SOURCE =
      """
      #define PUBLISH(r) WRITE_ONCE((r)->ready, 1)
      void give(struct ring *r)
      {
      \tr->data = 1;
      \t/* Orders data before
      \t * ready. smp_wmb() */
      \tif (r->cold) {
      \t\tspin_lock(&r->lock);
      \t\tRCU_INIT_POINTER(r->slot,
      \t\t\t\t r);
      \t\treturn;
      \t}
      \tif (rare)
      \t\tmutex_unlock(&r->mutex);
      #ifdef CONFIG_OFF
      \tWRITE_ONCE(r->extra, 1);
      #endif
      \tpr_debug("r->x = %d", 1);
      \tPUBLISH(r);
      }

      int left_out(struct ring *r)
      {
      \treturn r->data;
      }
      """;

  private static final SiteTable SITES =
      SiteTable.of(
          List.of(
              site(4, Event.Order.PLAIN),
              site(7, Event.Order.PLAIN),
              site(9, Event.Order.ONCE),
              site(19, Event.Order.ONCE),
              new Site(
                  Event.word(99, Event.Kind.STORE, Event.Order.RELEASE),
                  List.of(
                      new Site.Frame("list.h", "add_published", 3),
                      new Site.Frame("b.c", "other", 1)),
                  0)));

  private static Site site(int line, Event.Order order) {
    return new Site(
        Event.word(line, Event.Kind.STORE, order), List.of(new Site.Frame("a.c", "give", line)), 0);
  }

  private static String text(LongSet sites) {
    return sites.longStream().sorted().mapToObj(Long::toString).collect(Collectors.joining(" "));
  }

  @Override
  public Optional<List<String>> lines(String file) {
    return Optional.of(SOURCE.lines().toList());
  }

  @Override
  public List<String> fileNames() {
    return List.of("a.c");
  }

  private PatchScope scopeOf(int first, int added, String removed) {
    return PatchScope.of(
            Map.of(
                "my.patch",
                List.of(
                    new ChangedLines("a.c", first, added, List.of(removed.replace(">>", "\t"))))),
            this,
            SITES)
        .get(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      an access needs its own site              | 4  | 1 | x;                 | true  | 4
      so does the rest of its statement         | 10 | 1 | x);                | true  | 9
      a lock needs its block                    | 8  | 1 | x;                 | true  | 9
      alone in a block, nothing shows it        | 14 | 1 | x;                 | true  | ''
      nor what the config leaves out            | 16 | 1 | x;                 | true  | ''
      nor a function that is not compiled       | 24 | 1 | x;                 | false | ''
      other code needs only its function        | 18 | 1 | x;                 | false | 4 7 9 19
      a removed store needs its block           | 11 | 0 | >>>>r->old = 0;    | true  | 9
      a jump parts a line from the earlier ones | 13 | 0 | >>r->old = 0;      | true  | ''
      a macro needs its uses                    | 1  | 1 | #define PUBLISH(r) | true  | 19
      """)
  void aChangedLineIsTiedToTheSitesThatShowItRan(
      String rule, int first, int added, String removed, boolean accesses, String witnesses) {
    ChangedLine line = scopeOf(first, added, removed).lines().get(0);

    assertThat(line.accessesMemory()).as(rule).isEqualTo(accesses);
    assertThat(text(line.witnesses())).as(rule).isEqualTo(witnesses);
  }

  @Test
  void aCommentNeedsNothing() {
    PatchScope scope = scopeOf(5, 2, ">> * smp_wmb() is here */");

    assertThat(scope.lines()).isEmpty();
    assertThat(scope.removed()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      9  | 1 | >>>>rcu_assign_pointer(r->slot,   | rcu_assign_pointer | 9  | '' | '' | [store-store, load-store]
      7  | 0 | >>smp_rmb();                      | smp_rmb            | '' | 7  | '' | [load-load]
      20 | 0 | >>smp_mb();                       | smp_mb             | '' | '' | 19 | [store-store, load-load, store-load, load-store]
      4  | 1 | >>add_published(r);               | add_published      | 4  | '' | '' | [store-store, load-store]
      1  | 1 | #define P smp_store_release(x, 1) | smp_store_release  | 19 | '' | '' | [store-store, load-store]
      """)
  void aRemovedBarrierIsPlacedAmongTheSitesThatAreLeft(
      int first,
      int added,
      String removed,
      String name,
      String at,
      String before,
      String after,
      String kinds) {
    RemovedBarrier barrier = scopeOf(first, added, removed).removed().get(0);
    BarrierPosition position = barrier.position();

    assertThat(
            List.of(
                barrier.name(),
                text(position.at()),
                text(position.before()),
                text(position.after()),
                position.kinds().toString()))
        .containsExactly(name, at, before, after, kinds);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      smp_wmb();                 | smp_mb();                   | 0
      smp_store_release(&a, 1);  | smp_store_release(&a, 2);   | 0
      smp_mb();                  | smp_wmb();                  | 1
      smp_mb();                  | smp_mb__after_atomic();     | 1
      smp_wmb();                 | barrier();                  | 1
      atomic_inc_return(&a);     | atomic_inc(&a);             | 1
      xchg(&a, 1);               | xchg_relaxed(&a, 1);        | 1
      clear_bit_unlock(0, &a);   | clear_bit(0, &a);           | 1
      device_release(d);         | x;                          | 0
      """)
  void aBarrierIsLostUnlessSomethingAsStrongTakesItsPlace(String before, String after, int lost) {
    assertThat(new Primitives(SITES).lost(before, after)).hasSize(lost);
  }
}
