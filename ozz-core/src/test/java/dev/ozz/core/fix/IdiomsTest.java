package dev.ozz.core.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.site.Site;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The edit for a missing barrier at the statement that is marked with {@code @}. */
class IdiomsTest {
  private static final String HEAD = "void f(struct s *s)\n{\n";
  private static final String TAIL = "}\n";

  /** Each way to mend the body, the best first. */
  private static List<String> edits(ReorderKind kind, String fix, String stored, String body) {
    int line = (int) (HEAD + body.substring(0, body.indexOf('@') + 1)).lines().count();
    Site.Frame place = new Site.Frame("f.c", "f", line);
    Side side =
        new Side(
            new MissingBarrier(kind, place, null, fix, null, true, null),
            null,
            new DiagramRow(1, "stores", place, stored),
            false);
    CFile file = new CFile((HEAD + body.replace("@", "") + TAIL).getBytes(ISO_8859_1));
    return Idioms.of(side, file).stream()
        .map(idiom -> file.with(List.of(idiom.edit().apply("Why.").orElseThrow())))
        .map(bytes -> new String(bytes, ISO_8859_1))
        .map(text -> text.substring(HEAD.length(), text.length() - TAIL.length()))
        .toList();
  }

  private static List<String> ofStores(String fix, String body) {
    return edits(ReorderKind.STORE_STORE, fix, "", body);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          WRITE_ONCE(s->ready, 1);        # smp_store_release(&s->ready, 1);
          WRITE_ONCE(*p, q); /* x, y; */  # smp_store_release(p, q); /* x, y; */
          s->slot[i] = "a;b";             # smp_store_release(&s->slot[i], "a;b");
          s->head++;                      # smp_store_release(&s->head, s->head + 1);
          s->flags |= A | B;              # smp_store_release(&s->flags, s->flags | (A | B));
          RCU_INIT_POINTER(s->p, p);      # rcu_assign_pointer(s->p, p);
          atomic_set(&s->n, 1);           # atomic_set_release(&s->n, 1);
          """)
  void aStoreBecomesARelease(String before, String after) {
    assertThat(ofStores("smp_store_release()", "\t@" + before + "\n").get(0))
        .isEqualTo("\t/* Why. */\n\t" + after + "\n");
  }

  @Test
  void aValueWithAnEffectIsNeverMovedIntoARelease() {
    assertThat(ofStores("smp_store_release()", "\t@s->p = make(s);\n"))
        .noneMatch(text -> text.contains("smp_store_release"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          return READ_ONCE(s->done) != READ_ONCE(s->tail); # return smp_load_acquire(&s->done) != READ_ONCE(s->tail);
          return s->done && s->other;                      # return smp_load_acquire(&s->done) && s->other;
          return test_bit(DONE, &s->done);                 # return test_bit_acquire(DONE, &s->done);
          """)
  void theLoadOfWhatTheOtherThreadStoresBecomesAnAcquire(String before, String after) {
    assertThat(edits(ReorderKind.LOAD_LOAD, "smp_rmb()", "s->done = 1;", "\t@" + before + "\n"))
        .containsExactly("\t/* Why. */\n\t" + after + "\n");
  }

  @Test
  void aLookAtAWaitQueueGetsItsBarrierFromTheHelper() {
    String body = "\t@if (waitqueue_active(&s->wq))\n\t\twake_up(&s->wq);\n";

    assertThat(edits(ReorderKind.STORE_LOAD, "smp_mb()", "", body).get(0))
        .isEqualTo("\t/* Why. */\n\tif (wq_has_sleeper(&s->wq))\n\t\twake_up(&s->wq);\n");
  }

  @Test
  void aBranchWithoutBracesGetsThem() {
    assertThat(ofStores("smp_wmb()", "\tif (a)\n\t\t@set(s);\n\telse\n\t\tclear(s);\n").get(0))
        .startsWith("\tif (a) {\n\t\t/* Why. */\n\t\tsmp_wmb();\n\t\tset(s);\n\t} else");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\t@return 0;\n", "\treturn 0;\n@"})
  void aStoreThatTheCompilerMergedIsMendedWhereItIsWritten(String end) {
    String body = "\tif (a) {\n\t\tset(s, 0);\n\t\treturn 0;\n\t}\n\tset(s, 1);\n" + end;

    assertThat(ofStores("smp_wmb()", body).get(0)).contains("\tsmp_wmb();\n\tset(s, 1);\n");
  }

  @Test
  void aFileKeepsItsLineEndingsAndItsEncoding() {
    assertThat(ofStores("smp_wmb()", "\t@set(s); /* é */\r\n"))
        .containsExactly("\t/* Why. */\r\n\tsmp_wmb();\r\n\tset(s); /* é */\r\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\t@while (step(s))\n\t\t;\n",
        "\tif (a)\n\t\tx();\n\t@else if (set(s))\n\t\ty();\n",
        "\tif (a)\n\t\tif (b)\n\t\t\t@set(s);\n"
      })
  void whereABarrierWouldChangeTheFlowThereIsNoEdit(String body) {
    assertThat(ofStores("smp_wmb()", body)).isEmpty();
  }
}
