package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** C files and static ELF files as programs. */
@Tag("kernel")
class CProgramsTest {
  private static final Path TOUR = Ozz.RESOURCES.resolve("c-programs/tour.c");

  @TempDir Path dir;

  private Path program(String name, String body) throws IOException {
    return Files.writeString(
        dir.resolve(name),
        "#include <fcntl.h>\n#include <unistd.h>\nint main(void) { %s }\n".formatted(body));
  }

  private Path compiled(Path source, String... flags) {
    Path elf = dir.resolve("program");
    List<String> words =
        new ArrayList<>(List.of("clang-19", "-w", "-o", elf.toString(), source.toString()));
    words.addAll(List.of(flags));
    Command.of(words).check("compiling");
    return elf;
  }

  private static List<String> resultsOf(Ozz run) throws IOException {
    return StreamSupport.stream(run.json(0).get("calls").spliterator(), false)
        .map(call -> call.get("call").asText() + "=" + call.get("value").asText())
        .toList();
  }

  @Test
  void theCallsOfThreadsAndChildrenKeepTheirDescriptorsAndTheirMemory() throws IOException {
    Path saved =
        Files.writeString(
            dir.resolve("as saved.c"), "\uFEFF" + Files.readString(TOUR).replace("\n", " \r\n"));

    for (Path file : List.of(saved, compiled(TOUR, "-static", "-pthread"))) {
      Ozz run = Ozz.run("run", file, "--json");

      assertThat(resultsOf(run))
          .endsWith("epoll_ctl$c=0", "writev$c=7", "read$c=7", "epoll_wait$c=1");
      assertThat(run.err())
          .contains("left out execve", "it exited with status 4, after it printed: giving up");
    }
  }

  @Test
  void aNumberThatLooksLikeAnAddressStaysANumber() throws IOException {
    String body =
        "long times[4] = { 0x401008, 0, 0x401008, 0 }; futimens(creat(\"f\", 0600), (void *)times);";

    JsonNode result = Ozz.run("run", program("times.c", body), "--json").json(0);

    assertThat(result.at("/programs/0/text").asText()).contains("08104000");
  }

  @Test
  void aProgramNeverRunsOnTheHost() throws IOException {
    Path mark = dir.resolve("mark");

    Ozz run = Ozz.run("run", program("mark.c", "creat(\"%s\", 0600);".formatted(mark)), "--json");

    assertThat(resultsOf(run)).containsExactly("creat$c=-1");
    assertThat(mark).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          for (;;) close(dup(p[0])); # stopped after 4000 system calls
          read(p[0], p, 1);          # stopped after 20 seconds
          for (;;);                  # 1 second of processor time
          *(volatile int *)0 = 0;    # died of signal 11
          """)
  void aProgramThatDoesNotEndWellIsKeptAsFarAsItGot(String ending, String note) throws IOException {
    Ozz run = Ozz.run("run", program("ends.c", "int p[2]; pipe(p); " + ending), "--json");

    assertThat(resultsOf(run)).startsWith("pipe2$c=0");
    assertThat(run.err()).contains(note);
  }

  @Test
  void whatCannotBeRunIsRefusedWithItsCause() throws IOException {
    Path idle = program("idle.c", "return 0;");
    Path dynamic = compiled(idle);
    Path cut = Files.write(dir.resolve("cut"), Arrays.copyOf(Files.readAllBytes(dynamic), 40));

    Map.of(
            idle,
            "made no system call that can be tested",
            program("wrong.c", "return nothing;"),
            "wrong.c:3:25: error",
            dynamic,
            "Link it with -static",
            cut,
            "damaged ELF file")
        .forEach(
            (file, cause) -> {
              Ozz run = Ozz.run("run", file);
              assertThat(run.exitCode()).as(run.err()).isEqualTo(2);
              assertThat(run.err()).contains(cause);
            });
  }

  @Test
  void aGateTakesCSeedsAndSkipsOneThatDoesNotCompile() throws IOException {
    Path seeds = Files.createDirectory(dir.resolve("seeds"));
    program("seeds/a.c", "return nothing;");
    Files.copy(RingDriver.RING.resolve("selftest.c"), seeds.resolve("b.c"));
    FileTrees.copy(RingDriver.RING.resolve("module"), seeds.resolve("module"));

    Ozz run =
        Ozz.run(
            "fuzz",
            "--json",
            "--vms=1",
            "--workdir",
            dir.resolve("work"),
            "--time=5m",
            "--module",
            RingDriver.RING.resolve("module"),
            "--seeds",
            seeds.resolve("a.c"),
            "--seeds",
            seeds.resolve("b.c"),
            "--stop-on-finding",
            "--fail-on-finding");

    assertThat(run.json(1).at("/gate/barriers/0").asText()).isEqualTo("rq.c:rq_setup");
    assertThat(run.err()).contains("skipped a seed: cannot compile");
  }
}
