package dev.ozz.syzlang.type;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.testing.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StructLayoutTest {
  private static final int STRUCTS = 400;

  private final Random random = new Random(1);
  private final StringBuilder syzlang = new StringBuilder();
  private final StringBuilder declarations = new StringBuilder();
  private final StringBuilder probes = new StringBuilder();

  /** Each field is set to all ones in C; its first set bit must be where ozz puts the field. */
  @Test
  void randomStructsAgreeWithTheCCompiler(@TempDir Path dir) throws Exception {
    for (int i = 0; i < STRUCTS; i++) {
      addStruct(i);
    }
    Files.writeString(
        dir.resolve("layout.c"),
        Fixtures.resource("layout-probe.h") + declarations + "int main(void) {\n" + probes + "}\n");
    Process process =
        new ProcessBuilder("sh", "-c", "gcc -w layout.c -o layout && ./layout")
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .start();
    List<String> expected = process.inputReader(UTF_8).lines().toList();
    assertThat(process.waitFor()).as("%s", expected).isZero();
    List<String> actual = new ArrayList<>();
    for (CompositeType type : Fixtures.compile(syzlang.toString()).composites()) {
      StructLayout layout = ((StructType) type).layout(field -> 0);
      actual.add(type.name() + " " + type.size() + " " + type.alignment());
      for (int i = 0; i < type.fields().size(); i++) {
        actual.add("f" + i + " " + (layout.offset(i) * 8 + layout.bitOffset(i)));
      }
    }
    assertThat(actual).hasSizeGreaterThan(STRUCTS).isEqualTo(expected);
  }

  private void addStruct(int number) {
    boolean packed = random.nextInt(4) == 0;
    String name = "s" + number;
    syzlang.append(name + " {\n");
    declarations.append("struct " + name + " {\n");
    probes.append("SHAPE(" + name + ");\n");
    int fields = 1 + random.nextInt(7);
    for (int i = 0; i < fields; i++) {
      probes.append(
          (addField(number, "f" + i, packed) ? "BITS(" : "PLAIN(") + name + ", f" + i + ");\n");
    }
    StringJoiner ours = new StringJoiner(", ", " [", "]").setEmptyValue("");
    StringJoiner theirs = new StringJoiner(", ", " __attribute__((", "))");
    if (packed) {
      ours.add("packed");
      theirs.add("packed");
    }
    if (random.nextInt(5) == 0) {
      // C never lowers the alignment of a struct that is not packed.
      int bytes = packed ? 2 << random.nextInt(3) : 32;
      ours.add("align[" + bytes + "]");
      theirs.add("aligned(" + bytes + ")");
    }
    syzlang.append("}" + ours + "\n");
    declarations.append("}" + theirs + ";\n");
  }

  /** Returns whether the field is a bitfield. Packed C lets those straddle; Syzlang does not. */
  private boolean addField(int struct, String name, boolean packed) {
    int bits = 8 << random.nextInt(4);
    int kind = random.nextInt(packed ? 3 : 6);
    if (kind >= 3) {
      int length = 1 + random.nextInt(bits);
      add(name + " int" + bits + ":" + length, "uint" + bits + "_t " + name + ":" + length);
    } else if (kind == 2 && struct > 0) {
      String inner = "s" + random.nextInt(Math.min(struct, 40));
      add(name + " " + inner, "struct " + inner + " " + name);
    } else if (kind == 1) {
      int count = 1 + random.nextInt(5);
      add(
          name + " array[int" + bits + ", " + count + "]",
          "uint" + bits + "_t " + name + "[" + count + "]");
    } else {
      add(name + " int" + bits, "uint" + bits + "_t " + name);
    }
    return kind >= 3;
  }

  private void add(String ours, String theirs) {
    syzlang.append(ours).append('\n');
    declarations.append(theirs).append(";\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          s [;a int32;b array[int8, 5];]                 | 5  | 4
          s [;a int32;] [size[12]]                       | 12 | 4
          s {;a int8;} [size[7]]                         | 7  | 1
          s {;a int64;b int8 (out_overlay);c int16;}     | 8  | 8
          s {;a int8:5;b int8:5;c int16:9;} [packed]     | 3  | 1
          s {;a int8;b fmt[hex, int32];}                 | 19 | 1
          s {;a int8;b array[const[1, int32], 2];}       | 12 | 4
          s {;a string["abc", 6];b void;}                | 6  | 1
          """)
  void followsTheRulesThatCDoesNotHave(String text, long size, int alignment) {
    Type type = Fixtures.composite(Fixtures.compile(text.replace(';', '\n')), "s");
    assertThat(type.size()).isEqualTo(size);
    assertThat(type.alignment()).isEqualTo(alignment);
  }
}
