package dev.ozz.core.repro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.Command;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.Operand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each {@code repro.c} must compile and link alone, with no warning. */
class ReproWriterTest {
  private static final FullFinding SAMPLE =
      new FindingFolder(
              Path.of(
                  System.getProperty("ozz.root"), "ozz-core/src/test/resources/findings/format-1"))
          .read();

  @TempDir Path dir;

  private void assertCompiles(String text) throws IOException {
    Files.writeString(dir.resolve("repro.c"), text);
    Matcher advised = Pattern.compile("(?m)^ \\* cc (.*)").matcher(text);
    assertThat(advised.find()).isTrue();
    Command.Result result =
        Command.of(("clang-19 -Wall -Wextra -Werror " + advised.group(1)).split(" ")).in(dir).run();
    assertThat(result.ok()).as("%s", result.tail()).isTrue();
  }

  private static String startingWith(ExecutableCall call) {
    List<ExecutableCall> calls = new ArrayList<>(SAMPLE.executable().calls());
    calls.set(0, call);
    Executable program = new Executable(calls, SAMPLE.executable().slots());
    return ReproWriter.write(new FullFinding(SAMPLE.finding(), "", program, ""), Set.of(0));
  }

  static Set<String> pseudoCalls() {
    return new TreeSet<>(Calls.pseudoCalls());
  }

  @Test
  void theTwoCallsOfAFindingRace() throws IOException {
    String text = ReproWriter.write(SAMPLE, Set.of());

    assertCompiles(text);
    assertThat(text).containsOnlyOnce(".how = RACES").contains(SAMPLE.finding().title());
  }

  @ParameterizedTest
  @MethodSource("pseudoCalls")
  void aPseudoCallBringsItsCode(String name) throws IOException {
    List<Operand> arguments = List.of(new Operand.Constant(Executable.DATA_ADDRESS));

    assertCompiles(
        startingWith(
            new ExecutableCall(
                name,
                ExecutableCall.PSEUDO,
                List.of(),
                arguments,
                0,
                List.of(),
                List.of(),
                false,
                0,
                0,
                0L)));
  }

  @Test
  void everyKindOfMemoryWriteCompiles() throws IOException {
    long at = Executable.DATA_ADDRESS;
    Operand result = new Operand.Result(0, 2, -1, Long.MIN_VALUE);
    List<MemoryWrite> writes = new ArrayList<>();
    writes.add(new MemoryWrite.Bytes(at, "??/\"\\\n*/\0".repeat(9).getBytes(UTF_8)));
    writes.add(
        new MemoryWrite.Checksum(
            at, List.of(new MemoryWrite.Chunk(true, at, 4), new MemoryWrite.Chunk(false, 6, 2))));
    for (MemoryWrite.Format format : MemoryWrite.Format.values()) {
      writes.add(new MemoryWrite.Scalar(at, 4, format, 0, 0, result));
    }
    writes.add(new MemoryWrite.Scalar(at, 4, MemoryWrite.Format.BIG_ENDIAN, 3, 5, result));

    assertCompiles(
        startingWith(
            new ExecutableCall(
                "poll", 7, writes, List.of(result), 0, List.of(), List.of(), true, 2, 0, 0L)));
  }

  @ParameterizedTest
  @CsvSource({
    "syz_tun, prepare_network();",
    "veth1_to_bond, prepare_network();",
    "./cgroup.net/syz0, link_mounts();",
    "/dev/binder, prepare_mounts();"
  })
  void aNameOfTheSandboxBringsItsSetUp(String name, String setUp) throws IOException {
    MemoryWrite write = new MemoryWrite.Bytes(Executable.DATA_ADDRESS, name.getBytes(UTF_8));
    String text = startingWith(ExecutableCall.plain("close", 3, List.of(write), List.of()));

    assertCompiles(text);
    assertThat(text).contains("\t" + setUp);
  }

  @Test
  void aFaultIsAskedForBeforeItsCall() throws IOException {
    String text =
        startingWith(
            new ExecutableCall(
                "close", 3, List.of(), List.of(), -1, List.of(), List.of(), false, 0, 7, 0L));

    assertCompiles(text);
    assertThat(text).containsSubsequence("fail_at(7);", "SYS_close", "fail_at(0);");
  }

  @Test
  void aTitleCannotEndItsComment() {
    assertThat(ReproWriter.inComment("a */ b\n/* c ??/")).doesNotContain("*/", "/*", "??", "\n");
  }
}
