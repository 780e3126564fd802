package dev.ozz.syzlang.compiler;

import static dev.ozz.syzlang.testing.Fixtures.compile;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.testing.Fixtures;
import dev.ozz.syzlang.type.Descriptions;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Storage;
import dev.ozz.syzlang.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DescriptionLoaderTest {
  private static Type argument(Descriptions descriptions, String call, int index) {
    return descriptions.call(call).orElseThrow().arguments().get(index).type();
  }

  @Test
  void loadsAllOfSyzkaller() {
    Descriptions all = Fixtures.syzkaller();
    assertThat(all.files()).isEqualTo(213);
    assertThat(all.calls().size()).isEqualTo(8290);
    assertThat(all.dropped().size()).isEqualTo(79 + 28);
    assertThat(all.resources().size()).isEqualTo(786);
    assertThat(all.composites().size()).isEqualTo(3800 + 1067);
  }

  @Test
  void everyEmbeddedCallHasItsConstantsAndInputs() {
    assertThat(DescriptionLoader.embedded().dropped()).isEmpty();
    assertThat(Fixtures.selectAll(DescriptionLoader.embedded()).excluded()).isEmpty();
  }

  @Test
  void aMissingConstantDropsACallOrAFlagButNotAStruct() {
    Descriptions box =
        compile(
            """
            syz_gone(a ptr[in, array[const[GONE, int8]]])
            syz_kept(a flags[modes], b ptr[in, holder])
            numberless()
            modes = GONE, 4, more
            more = HERE
            holder {
              a const[GONE, int32]
            }
            """,
            "HERE = 8, 386:16",
            "GONE = 2, amd64:???");
    assertThat(box.dropped()).containsOnlyKeys("syz_gone", "numberless");
    assertThat(argument(box, "syz_kept", 0))
        .isEqualTo(new ScalarType.Flags(Storage.plain(8), List.of(4L, 8L), true));
    assertThat(Fixtures.composite(box, "holder").fields().get(0).type())
        .isEqualTo(new ScalarType.Constant(Storage.plain(4), 1));
  }

  @Test
  void aConstantArgumentIsAsWideAsAnIntegerInAnotherVariant() {
    Descriptions box = compile("syz_a$x(a const[-1], b const[-1])\nsyz_a$y(a int32)");
    assertThat(((ScalarType) argument(box, "syz_a$x", 0)).defaultValue()).isEqualTo(0xffffffffL);
    assertThat(((ScalarType) argument(box, "syz_a$x", 1)).defaultValue()).isEqualTo(-1);
  }

  @Test
  void constantFilesMergeAndOnlyTheMachineWrittenOneYields() {
    Map<String, byte[]> files = new HashMap<>();
    files.put("a.txt", "syz_a(a const[X])".getBytes(UTF_8));
    files.put("auto.txt.const", "arches = amd64\nX = 1".getBytes(UTF_8));
    files.put("b_amd64.const", "X = 2".getBytes(UTF_8));
    files.put("b_arm64.const", "X = 3".getBytes(UTF_8));
    Type merged = argument(DescriptionLoader.compile("", files), "syz_a", 0);
    assertThat(((ScalarType) merged).defaultValue()).isEqualTo(2);
    files.put("c.txt.const", "arches = amd64\nX = 4".getBytes(UTF_8));
    assertThatThrownBy(() -> DescriptionLoader.compile("", files))
        .hasMessageContaining("c.txt.const:2: X has another value at b_amd64.const:1");
  }

  @Test
  void aFileForAnotherArchitectureIsDroppedBeforeNamesAreResolved() {
    assertThat(compile("meta arches[\"arm64\"]\nsyz_a(a unknown)").files()).isZero();
  }

  @Test
  void readsAFileAsWindowsSavesIt() {
    assertThat(compile("\ufeffsyz_a(a int8) \r\n\r\n  syz_b()").calls()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          syz_a(a int8                                  | box.txt:1: unexpected end of line
          s {;a int8                                    | ends inside a struct
          syz_a(a nothing)                              | nothing is not a known type
          syz_a();syz_a()                               | box.txt:2: syz_a is also declared at box.txt:1
          syz_a(a array[int32])                         | does not fit a register
          syz_a(a len[b])                               | names no field b
          syz_a(a int8[5:1])                            | runs backwards
          syz_a(a flags[none])                          | none is not a set of flags
          syz_a(a ptr[up, int8])                        | up is no direction
          syz_a(a ptr[in, const[1]])                    | Write const[value, intN]
          syz_a() int32                                 | is not a resource
          syz_a(a const[99999999999999999999])          | over 64 bits
          s {;a s;}                                     | s contains itself
          s {;a ptr[in, s];}                            | s contains itself
          s {;a array[int8];b int8;}                    | box.txt:2: a has a variable size
          s [;a array[int8];]                           | Add [varlen]
          s {;a int64;} [size[4]]                       | size[4] cannot hold
          s {;a int8;} [align[3]]                       | power of two
          s {;a int8:9;}                                | does not fit its base
          s {;a array[array[int16, 9999], 9999];}       | has over 1048576 parts
          syz_a(a ptr[in, array[array[int16, 9999999]], opt]) | a has over 1048576 parts
          type a b;type b a;syz_a(x a)                  | alias of itself
          type a ptr[in, a];syz_a(x a)                  | nested over 64 deep
          type t[X] {;a ptr[in, t[array[X]], opt];};syz_a(x ptr[in, t[int16]]) | over 1000 terms
          f = g;g = f;syz_a(x flags[f])                 | member of itself
          resource r[r]                                 | its own ancestor
          """)
  void refusesAFaultWithItsCause(String text, String message) {
    assertThatThrownBy(() -> compile(text.replace(';', '\n')))
        .isInstanceOf(SyzlangException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesDeepNestingWithoutOverflowingTheStack() {
    assertThatThrownBy(() -> compile("syz_a(a " + "array[".repeat(100_000)))
        .hasMessageContaining("nested over 64");
    String chain =
        IntStream.range(0, 5000)
            .mapToObj(i -> "s" + i + " {\na s" + (i + 1) + "\n}\n")
            .collect(Collectors.joining());
    assertThatThrownBy(() -> compile(chain + "type s5000 int8"))
        .hasMessageContaining("nested over 64");
  }
}
