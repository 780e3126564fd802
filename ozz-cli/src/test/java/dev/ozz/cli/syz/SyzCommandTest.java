package dev.ozz.cli.syz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ozz.cli.Main;
import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyzCommandTest {
  private record Run(int exitCode, String out, String err) {
    JsonNode json() throws IOException {
      return new ObjectMapper().readTree(out);
    }
  }

  @TempDir private Path dir;

  private static Run syz(Object... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] args =
        Stream.concat(Stream.of("syz"), Stream.of(words).map(Object::toString))
            .toArray(String[]::new);
    int exitCode = Main.execute(new PrintWriter(out, true), new PrintWriter(err, true), args);
    return new Run(exitCode, out.toString(), err.toString());
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(dir.resolve(name), text);
  }

  @Test
  void checkGivesEachProgramItsVerdict() throws IOException {
    file("a", "close(0x3)\n");
    file("b", "# requires: arch=arm64\nnothing_here()\n");
    file("c", "\nnothing_here()\n");
    Run run = syz("check", "--json", dir, dir.resolve("missing"));
    assertThat(run.exitCode()).isEqualTo(2);
    JsonNode programs = run.json().get("programs");
    assertThat(programs.findValuesAsText("ok")).containsExactly("true", "null", "false", "false");
    assertThat(programs.get(1).get("error").asText()).contains("arm64");
    assertThat(programs.get(2).get("error").asText()).contains("c:2: unknown call nothing_here");
  }

  @Test
  void aRepairIsAWarningUnlessStrict() throws IOException {
    Path program = file("old", "close(0x3, 0x4)\n");
    Run lenient = syz("check", program);
    assertThat(lenient.exitCode()).isZero();
    assertThat(lenient.err()).contains("warning: " + program + ":1");
    assertThat(syz("check", "--strict", program).exitCode()).isEqualTo(2);
  }

  @Test
  void formatPrintsOnlyTheProgram() throws IOException {
    Run run = syz("fmt", file("p", "r7 = dup( 3 ) # copy\r\nclose(r7, 1)"));
    assertThat(run.out()).isEqualTo("r0 = dup(0x3)\nclose(r0)\n");
  }

  @Test
  void generateRepeatsWithASeedAndKeepsEarlierFiles() throws IOException {
    assertThat(syz("generate", "--count", 3, "--out", dir, "--seed", 7).exitCode()).isZero();
    assertThat(syz("generate", "--count", 3, "--out", dir, "--seed", 7).exitCode()).isZero();
    assertThat(dir.resolve("000005.syz")).hasSameTextualContentAs(dir.resolve("000002.syz"));
    assertThat(syz("check", "--json", dir).json().get("programs").findValuesAsText("ok"))
        .hasSize(6)
        .containsOnly("true");
  }

  @Test
  void aFaultyDescriptionIsBadInput() throws IOException {
    file("box.txt", "\nsyz_box(a no_such_type)\n");
    Run run = syz("check", "--descriptions", dir);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("box.txt:2: no_such_type is not a known type");
  }

  @Test
  void extractAsksTheHeadersAndLeavesTheTreeAlone(@TempDir Path tree) throws IOException {
    Files.createDirectories(tree.resolve("include/uapi/asm-generic"));
    Files.writeString(
        tree.resolve("include/uapi/asm-generic/unistd.h"), "#include <asm/unistd_64.h>\n");
    Files.writeString(tree.resolve("include/uapi/box.h"), "enum { BOX_GET = -2 };\n");
    Files.writeString(
        Files.createDirectories(tree.resolve("arch/x86/entry/syscalls")).resolve("syscall_64.tbl"),
        "500\tcommon\tboxctl\tsys_boxctl\n");
    file(
        "box.txt",
        """
        include <uapi/box.h>
        define BOX_TWICE BOX_GET * -2
        define BOX_BROKEN BOX_GONE + 1
        boxctl(a const[BOX_GET], b const[BOX_TWICE], c const[BOX_GONE])
        """);
    List<String> before = FileTrees.files(tree);
    assertThat(syz("extract", "--descriptions", dir, "--source", tree).exitCode()).isZero();
    assertThat(Files.readAllLines(dir.resolve("box.txt.const")))
        .endsWith(
            "BOX_BROKEN = ???",
            "BOX_GET = 18446744073709551614",
            "BOX_GONE = ???",
            "BOX_TWICE = 4",
            "__NR_boxctl = 500");
    assertThat(FileTrees.files(tree)).isEqualTo(before);
  }
}
