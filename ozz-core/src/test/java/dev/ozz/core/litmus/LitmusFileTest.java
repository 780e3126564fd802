package dev.ozz.core.litmus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.OzzException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LitmusFileTest {
  private static final String TEST =
      """
      C sample+1
      "a title"
      Cycle=Rfe (anything
      (* Result: Never DATARACE *)
      { int secret = 1; int *head = &secret; atomic_t n = ATOMIC_INIT(2); 1:r2=head; }
      P0(int *secret, int **head) {
        WRITE_ONCE(*secret, 7); // one
        (* two *)
        smp_store_release(head, secret); /* three */
      }
      P1(int **head) {
        int *r0 = READ_ONCE(*head);
        if (r0 != r2) r1 = *r0; else r1 = (int)-1;
      }
      locations [n; 1:r2;]
      filter (~1:r1=-1)
      exists (1:r0=secret /\\ ~1:r1=7 \\/ 1:r1=1:r2)
      """;

  private static LitmusFile parse(String text) {
    return LitmusFile.parse(Path.of("t.litmus"), text);
  }

  private static Content.Translated translate(String text) {
    return (Content.Translated) parse(text).content();
  }

  @Test
  void readsEveryPartOfTheFormat() {
    assertThat(parse(TEST).expected()).contains("Never");
    assertThat(parse(TEST).hasDataRace()).isTrue();
    assertThat(translate(TEST).translated().initial())
        .containsExactly(Value.of(1), Value.addressOf(0), Value.of(2));

    FinalCondition question = translate(TEST).question();
    List<Value> stale = List.of(Value.addressOf(0), Value.of(1), Value.addressOf(1), Value.of(2));
    List<Value> fresh = List.of(Value.addressOf(0), Value.of(7), Value.addressOf(1), Value.of(2));
    assertThat(question.describe(stale)).isEqualTo("1:r0=secret; 1:r1=1; 1:r2=head; n=2;");
    assertThat(question.exists()).accepts(stale).rejects(fresh);
    assertThat(question.filter()).accepts(stale).rejects(List.of(Value.ZERO, Value.of(-1)));
  }

  @Test
  void noNameReachesTheCompiler() {
    assertThat(translate(TEST).translated())
        .isEqualTo(translate(TEST.replace("secret", "panic").replace("r0", "asm")).translated());
  }

  @Test
  void readsAFileAsWindowsSavesIt(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("t.litmus"), "\uFEFF\r\n" + TEST.replace("\n", " \r\n"));
    LitmusFile file = LitmusFile.readAll(List.of(folder)).get(0);
    assertThat(file.path()).isEqualTo(folder.resolve("t.litmus"));
    assertThat(((Content.Translated) file.content()).translated())
        .isEqualTo(translate(TEST).translated());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "C sample+1 | sample | 1:1: a litmus test starts with",
        "7); | 7) @ | 7:26: unexpected `@`",
        ", 7); | ); | 7:3: WRITE_ONCE takes 2 arguments",
        "(*secret, 7) | (secret, 7) | 7:14: expected a place in memory",
        ", 7) | , 99999999999999999999) | 7:23: this number does not fit",
        "READ_ONCE(*head) | smp_mb() | 12:13: smp_mb returns no value",
        "P1( | P2( | 11:1: this thread must be named P1",
        "1:r0=secret | 2:r0=secret | 17:9: there is no thread P2",
        "1:r2) | 1:r2 | 18:1: unexpected end of file"
      })
  void aMalformedTestGetsItsLineAndColumn(String right, String wrong, String message) {
    assertThatThrownBy(() -> parse(TEST.replace(right, wrong)))
        .isInstanceOf(OzzException.class)
        .hasMessageStartingWith("t.litmus:" + message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "locations | P2() {} locations | it has 3 threads, and ozz runs two",
        "WRITE_ONCE | WRITE_ONE | line 7: unknown primitive WRITE_ONE (the nearest is WRITE_ONCE)",
        "int *r0 | u8 *r0 | line 12: unknown type u8",
        "(* two *) | while (1); | line 8: it has a loop",
        "1:r0=secret | 1:r9=secret | line 17: unknown name 1:r9",
        "P0( | { #include <a.h> } P0( | it has a block of C before its threads",
        "C sample+1 | AArch64 sample | it is not written in C"
      })
  void saysWhyItCannotRunATest(String right, String wrong, String reason) {
    assertThat(parse(TEST.replace(right, wrong)).content()).isEqualTo(new Content.Refused(reason));
  }

  @ParameterizedTest
  @CsvSource({"(, 2000, deep", "-, 2000, deep", "1+, 2000, deep", "(, 9000, tokens"})
  void refusesWhatIsPastItsLimits(String part, int times, String limit) {
    assertThatThrownBy(() -> parse(TEST.replace(", 7)", ", " + part.repeat(times) + "7)")))
        .isInstanceOf(OzzException.class)
        .hasMessageContaining(limit);
  }

  @Property(tries = 500, seed = "1")
  void damageGivesATestOrAPlacedError(
      @ForAll @IntRange(max = 350) int at,
      @ForAll @IntRange(max = 12) int cut,
      @ForAll @StringLength(max = 3) String inserted) {
    try {
      assertThat(parse(TEST.substring(0, at) + inserted + TEST.substring(at + cut)).content())
          .isNotNull();
    } catch (OzzException e) {
      assertThat(e).hasMessageFindingMatch("^t.litmus:\\d+:\\d+: ");
    }
  }

  @Test
  void aMalformedTestStopsNoOtherOfItsFolder(@TempDir Path folder) throws IOException {
    Path odd = Files.writeString(folder.resolve("a.litmus"), TEST.replace("7);", "7) @"));
    Files.writeString(folder.resolve("b.litmus"), TEST);
    List<LitmusFile> files = LitmusFile.readAll(List.of(folder));
    assertThat(files.get(0).fault().orElseThrow()).contains("a.litmus:7:26: unexpected `@`");
    assertThat(files.get(1).content()).isInstanceOf(Content.Translated.class);
    assertThatThrownBy(() -> LitmusFile.readAll(List.of(odd))).hasMessageContaining("7:26");
  }
}
