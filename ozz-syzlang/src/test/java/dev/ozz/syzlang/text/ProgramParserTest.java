package dev.ozz.syzlang.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.testing.Fixtures;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramParserTest {
  private static final Descriptions BOX = Fixtures.everyType();
  private static final ProgramParser STRICT = new ProgramParser(BOX, ProgramParser.Mode.STRICT);

  /** Cases write the start of the data area as {@code &0}, and a new line as a semicolon. */
  private static String expand(String text) {
    return text.replace("&0", "&(0x7f0000000000)").replace(";", "\n") + "\n";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          r5 = syz_open(&AUTO='./a\\x00', 037) # note   | syz_open(&0='./a\\x00', 0x1f)
          r5 = syz_open(0, 0);syz_close(r5/4+0x10)      | r0 = syz_open(0x0, 0x0);syz_close(r0/4+16)
          syz_open(0xfffffffffffffffa, 0)               | syz_open(0xffffffffffffffff, 0x0)
          syz_data(&AUTO="6162", AUTO)                  | syz_data(&0='ab', 0x2)
          syz_data(&0='a, #)\\xff', 0x77)               | syz_data(&0="612c202329ff", 0x77)
          syz_data(&0="ff"/10, AUTO)                    | syz_data(&0="ff000000000000000000", 0xa)
          syz_data(&0="ff"/11, AUTO)                    | syz_data(&0="ff00"/11, 0xb)
          syz_data(&0="", AUTO) (rerun: 2, async)       | syz_data(&0, 0x0) (async, rerun: 2)
          syz_read(&0="0102", AUTO)                     | syz_read(&0=""/2, 0x2)
          syz_get(&0={<r3=>0, <r4=>0});syz_close(r4)    | syz_get(&0={0x0, <r0=>0x0});syz_close(r0)
          syz_map(&(0x7f0000001001/0x1001)=nil, AUTO)   | syz_map(&(0x7f0000001000/0x2000)=nil, 0x2000)
          syz_note(&0={1, 0, @value=5, @void})          | syz_note(&0={0x1, 0x0, @value=0x5, @void})
          syz_note(&0={6, 0, nil, nil})                 | syz_note(&0={0x6, 0x0, @void, @value=@empty})
          syz_list(&0=ANY=[@ANYBLOB="01ff"], AUTO)      | syz_list(&0=ANY=[@ANYBLOB="01ff"], 0x2)
          syz_data(&0=ANY="01ff", AUTO)                 | syz_data(&0="01ff", 0x2)
          syz_image(&0="$eJwDAAAAAAE=", AUTO)           | syz_image(&0="$eJwDAAAAAAE=", 0x8)
          """)
  void writesTheCanonicalForm(String text, String canonical) {
    assertThat(STRICT.parse("test", expand(text)).program().text()).isEqualTo(expand(canonical));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          syz_close(1, {2, 'x'})         | syz_close(0x1)                | takes 1 arguments, not 2
          syz_get(&0={7})                | syz_get(&0={0x7})             | takes 2 fields, not 1
          syz_close('a')                 | syz_close(0xffffffffffffffff) | wrong form
          syz_close(r9)                  | syz_close(0xffffffffffffffff) | no earlier call defines r9
          syz_pick(@gone=1)              | syz_pick(@small)              | has no option gone
          syz_count(&0=5)                | syz_count(&0)                 | is output
          syz_tag(&0='zz\\x00')          | syz_tag(&0='a\\x00')          | not among
          syz_close(1) (soon: 1)         | syz_close(0x1)                | unknown property soon
          syz_count(&0=<r0=>0)           | syz_count(&0)                 | captures
          syz_image(&0="$AAAA", 0)       | syz_image(&0, 0x0)            | not a zlib stream
          """)
  void repairsWhatStrictReadingRefuses(String text, String repaired, String reason) {
    ParsedProgram parsed = Fixtures.parse(BOX, expand(text));
    assertThat(parsed.program().text()).isEqualTo(expand(repaired));
    assertThat(parsed.repairs()).singleElement().asString().startsWith("test:1: ").contains(reason);
    assertThatThrownBy(() -> STRICT.parse("test", expand(text))).hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          ;syz_gone()                              | test:2: unknown call syz_gone
          syz_never()                              | disables it
          syz_close(1                              | expected ',' or ')'
          syz_close(-1)                            | expected an argument
          syz_close(0x10000000000000000)           | not an unsigned 64-bit number
          syz_close(AUTO)                          | cannot be AUTO
          r0 = syz_open(0, 0);syz_open(0, r0)      | is no resource
          syz_data(&(0x7f0001000000)="00", 1)      | outside the data area
          syz_data(&(0x7f0000ffffff)="0000", 1)    | outside the data area
          syz_read(&0=""/99999999999, 1)           | larger than the data area
          syz_map(&AUTO=nil, 0)                    | cannot be &AUTO
          syz_port(@network=4)                     | per-process range
          syz_send(&0={{1, 2, 0xbad}})             | checksum
          syz_note(&0={0, 0, @value=5})            | condition of @value is false
          syz_open(&0='/etc/passwd\\x00', 0)       | leaves the program's folder
          syz_open(&0='a/../../b\\x00', 0)         | leaves the program's folder
          syz_close(1) (fail_nth: 1, rerun: 2)     | both fail_nth and rerun
          ;# requires: arch=arm64;syz_close(1)     | written for arm64
          """)
  void refusesInBothModes(String text, String reason) {
    assertThatThrownBy(() -> Fixtures.parse(BOX, expand(text)))
        .isInstanceOf(SyzlangException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void refusesWhatIsOverALimit() {
    assertThatThrownBy(() -> Fixtures.parse(BOX, "syz_close(" + "[".repeat(100_000)))
        .hasMessageContaining("nested over 256");
    assertThatThrownBy(() -> Fixtures.parse(BOX, "syz_close(1)\n".repeat(41)))
        .hasMessageContaining("over 40 calls");
    assertThatThrownBy(() -> Fixtures.parse(BOX, expand("syz_data(&0=''/16000000, 0)").repeat(5)))
        .hasMessageContaining("64 MiB");
    assertThatThrownBy(() -> Fixtures.parse(BOX, " ".repeat(SourceText.MAX_BYTES + 1)))
        .hasMessageContaining("16 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsAFileAsPeopleSaveIt(String charset) throws IOException {
    byte[] saved = "\ufeff\r\n  r0=syz_open( 0 ,1 )\t# ENOENT \r\nsyz_close(r0)".getBytes(charset);
    ParsedProgram parsed = STRICT.parse("test", saved);
    assertThat(parsed.program().lines())
        .containsExactly("r0 = syz_open(0x0, 0x1)", "syz_close(r0)");
    assertThat(parsed.comments()).containsExactly("ENOENT", "");
  }

  @Test
  void readsSyzkallersTestProgramsStrictlyAndFormatsThemStably() throws IOException {
    ProgramParser strict = new ProgramParser(Fixtures.syzkaller(), ProgramParser.Mode.STRICT);
    List<Path> ours;
    try (Stream<Path> files = Files.list(Fixtures.shared("syzkaller/programs"))) {
      ours =
          files
              .filter(f -> ProgramParser.foreignArchitecture(SourceText.read(f)).isEmpty())
              .toList();
    }
    assertThat(ours).hasSize(47);
    for (Path file : ours) {
      Program program = strict.parse(file).program();
      assertThat(Fixtures.parse(Fixtures.syzkaller(), program.text()).program()).isEqualTo(program);
    }
  }

  @Test
  void theEmbeddedDescriptionsUseTheNamesThatUsersProgramsHave() {
    ProgramParser strict =
        new ProgramParser(DescriptionLoader.embedded(), ProgramParser.Mode.STRICT);
    assertThat(strict.parse(Fixtures.shared("programs/watch-queue.syz")).program().size())
        .isEqualTo(8);
  }
}
