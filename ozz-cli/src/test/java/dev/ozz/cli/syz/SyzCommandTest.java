package dev.ozz.cli.syz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ozz.cli.Main;
import dev.ozz.core.base.AtomicFiles;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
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
  @Tag("kernel")
  void extractAsksTheHeadersOfTheKernelAndOfAModule(@TempDir Path module) throws IOException {
    AtomicFiles.write(module.resolve("Kbuild"), "obj-m += box.o\n");
    AtomicFiles.write(module.resolve("include/uapi/box.h"), "enum { BOX_GET = -2, box_put };\n");
    file(
        "box.txt",
        """
        include <linux/eventpoll.h>
        include <linux/fs.h>
        include <linux/miscdevice.h>
        include <uapi/box.h>
        define BOX_TWICE BOX_GET * -2
        define BOX_BROKEN BOX_GONE + 1
        ioctl$box(a fd, b const[BOX_TWICE], c const[box_put], d flags[box_flags])
        box_flags = BOX_GET, BOX_GONE, EPOLL_CTL_MOD, MISC_DYNAMIC_MINOR, O_NONBLOCK
        """);
    Run without = syz("extract", "--descriptions", dir);
    assertThat(without.exitCode()).isEqualTo(2);
    assertThat(without.err()).contains("uapi/box.h", "--module");
    assertThat(syz("extract", "--descriptions", dir, "--module", module).exitCode()).isZero();
    assertThat(Files.readAllLines(dir.resolve("box.txt.const")))
        .endsWith(
            "BOX_BROKEN = ???",
            "BOX_GET = 18446744073709551614",
            "BOX_GONE = ???",
            "BOX_TWICE = 4",
            "EPOLL_CTL_MOD = 3",
            "MISC_DYNAMIC_MINOR = 255",
            "O_NONBLOCK = 2048",
            "__NR_ioctl = 16",
            "box_put = 18446744073709551615");
    assertThat(syz("check", "--descriptions", dir).exitCode()).isZero();
  }
}
