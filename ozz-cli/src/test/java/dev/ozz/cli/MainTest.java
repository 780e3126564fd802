package dev.ozz.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.workdir.Workdir;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MainTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir private Path dir;

  private int run(String... args) {
    return Main.execute(new PrintWriter(out), new PrintWriter(err), args);
  }

  /** ozz as a process, with its own cache, and with {@code dir/bin} before {@code path}. */
  private Process start(String path, String... args) throws IOException {
    Map<String, String> environment =
        Map.of("XDG_CACHE_HOME", dir.toString(), "PATH", dir.resolve("bin") + ":" + path);
    return OzzProcess.start(environment, dir.resolve("err"), args);
  }

  private static JsonNode json(String text) throws IOException {
    return new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(text);
  }

  private static JsonNode json(Process process) throws IOException {
    return json(new String(process.getInputStream().readAllBytes()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          kernel                                   | ozz kernel --help
          kernal                                   | Did you mean kernel
          kernel build --sorce x                   | --source
          kernel build --preset huge               | no preset 'huge'
          kernel build --config missing            | no such file
          kernel build --module missing            | Kbuild
          kernel build --source missing            | not a Linux source tree
          kernel build --drop-barrier fs/pipe.c    | FILE:FUNCTION
          kernel build --scheduler fair            | --scheduler
          kernel build --vms 0                     | 1 or more
          kernel build --mem 512                   | 512M
          cache prune --older-than soon            | 10m
          """)
  void badInputIsExitTwoWithTheNextStep(String line, String advice) {
    assertThat(run(line.split(" "))).isEqualTo(2);
    assertThat(err.toString()).startsWith("ozz: ").contains(advice).doesNotContain("\tat ");
    assertThat(out.toString()).isEmpty();
  }

  @Test
  void aFailureIsStillOneJsonObjectAndVerboseShowsTheStack() throws IOException {
    assertThat(run("--verbose", "kernel", "build", "--json", "--preset", "\033[2J")).isEqualTo(2);
    assertThat(json(out.toString()).get("exit_code").asInt()).isEqualTo(2);
    assertThat(err.toString()).contains("\tat ", "\\x1b[2J").doesNotContain("\033");
  }

  @ParameterizedTest
  @CsvSource({"--help", "report --format sarif", "report --format html", "report --json"})
  void outputThatCannotBeWrittenIsExitThree(String line) throws IOException {
    Workdir.at(dir).create();
    String[] words = (line.startsWith("report") ? line + " --workdir " + dir : line).split(" ");

    try (PrintWriter full = new PrintWriter(new FileOutputStream("/dev/full"))) {
      assertThat(Main.execute(full, new PrintWriter(err), words)).isEqualTo(3);
    }
    assertThat(err.toString()).contains("cannot write to standard output");
  }

  @ParameterizedTest
  @CsvSource({
    "fuzz, findings",
    "fuzz, corpus",
    "barriers, unjudged",
    "bench, findings",
    "fuzz, runs"
  })
  void aWorkDirectoryThatCannotBeWrittenIsExitThreeBeforeAnyBuild(String command, String part)
      throws IOException {
    Workdir.at(dir).create();
    // Even root cannot make a file there.
    Files.createSymbolicLink(dir.resolve(part), Path.of("/proc/sys"));

    assertThat(run(command, "--workdir", dir.toString())).isEqualTo(3);
    assertThat(err.toString()).contains("cannot write to the work directory", part);
  }

  @Test
  void moreGuestsThanTheHostHasMemoryForAreExitThree() {
    assertThat(run("kernel", "build", "--vms", "100000")).isEqualTo(3);
    assertThat(err.toString()).contains("100000 guests of 320 MiB do not fit", "--vms");
  }

  @Test
  void helpGoesToStandardOutput() {
    assertThat(run("kernel", "build", "--help")).isZero();
    assertThat(out.toString()).contains("--drop-barrier", "--seed").doesNotContain("\033");
  }

  @Test
  void bashCompletesAFlag() throws IOException {
    assertThat(run("completion")).isZero();
    Path script = Files.writeString(dir.resolve("completion"), out.toString());
    String tab =
        "source $0; COMP_LINE='ozz fuzz --focus-p' COMP_WORDS=(ozz fuzz --focus-p) COMP_CWORD=2;"
            + " _complete_ozz; echo ${COMPREPLY[*]}";

    assertThat(Command.of("bash", "-c", tab, script.toString()).output())
        .isEqualTo("--focus-patch\n");
  }

  @Test
  void aMissingToolIsExitThreeAndNamesItsPackage() throws Exception {
    assertThat(start("", "kernel", "build").waitFor()).isEqualTo(3);
    assertThat(dir.resolve("err")).content().contains("apt-get install");
    Process doctor = start("", "doctor", "--json");
    JsonNode install = json(doctor).get("install");
    assertThat(doctor.waitFor()).isEqualTo(3);
    assertThat(install.get("Debian").asText()).contains("clang-19", "qemu-system-x86");
    assertThat(install.get("Fedora").asText()).contains("dnf install", "qemu-system-x86-core");
  }

  @Test
  void pruneKeepsWhatWasUsedLately() throws Exception {
    AtomicFiles.write(dir.resolve("ozz/kernel/old/vmlinux"), "1234");
    AtomicFiles.write(dir.resolve("ozz/kernel/new/vmlinux"), "12");
    Files.setLastModifiedTime(dir.resolve("ozz/kernel/old"), FileTime.fromMillis(0));
    assertThat(json(start("", "cache", "prune", "--json")).get("freed_bytes").asInt()).isEqualTo(4);
    assertThat(json(start("", "cache", "--json")).findValuesAsText("key")).containsExactly("new");
  }

  @ParameterizedTest
  @CsvSource({"INT, 130", "KILL, 137"})
  void aSignalLeavesNoChildAndNoHalfEntry(String signal, int exitCode) throws Exception {
    Path started = dir.resolve("started");
    Path tar = dir.resolve("bin/tar");
    AtomicFiles.write(tar, "#!/bin/sh\ntouch '" + started + "'\nexec sleep 600\n");
    assertThat(tar.toFile().setExecutable(true)).isTrue();
    Path archive = Files.createFile(dir.resolve("linux.tar"));
    Process ozz = start(System.getenv("PATH"), "kernel", "build", "--source", archive.toString());
    while (!Files.exists(started)) {
      assertThat(ozz.waitFor(20, TimeUnit.MILLISECONDS)).isFalse();
    }
    List<ProcessHandle> children = ozz.children().toList();

    OzzProcess.signal(ozz, signal);

    assertThat(ozz.waitFor()).isEqualTo(exitCode);
    assertThat(children).hasSize(1);
    assertThat(children.get(0).onExit().get(2, TimeUnit.MINUTES).isAlive()).isFalse();
    assertThat(FileTrees.children(dir.resolve("ozz/source"))).isEmpty();
  }
}
