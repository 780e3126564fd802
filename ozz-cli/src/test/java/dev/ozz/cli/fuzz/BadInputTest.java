package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of these is refused before a kernel is built, and names the cause. */
class BadInputTest {
  @TempDir Path dir;

  private static void assertRefused(Ozz run, String... words) {
    assertThat(run.exitCode()).as(run.err()).isEqualTo(2);
    assertThat(run.err()).contains(words).doesNotContain("\tat ");
  }

  @Test
  void aProgramWithAnUnknownCall() throws IOException {
    Path program = Files.writeString(dir.resolve("p.syz"), "\nno_such_call(0x0)\n");

    assertRefused(Ozz.run("reproduce", program), "p.syz:2", "no_such_call");
    assertRefused(Ozz.run("run", program), "p.syz:2", "no_such_call");
  }

  @Test
  void anEmptyProgram() throws IOException {
    assertRefused(
        Ozz.run("run", Files.writeString(dir.resolve("p.syz"), "# nothing\n")), "no calls");
  }

  @Test
  void aTargetThatIsMissingOrNoFinding() {
    assertRefused(Ozz.run("reproduce", dir.resolve("gone")), "gone does not exist");
    assertRefused(Ozz.run("reproduce", dir), "no finding.json");
    assertRefused(Ozz.run("reproduce", dir, "--runs", 0), "--runs");
  }

  @Test
  void seedsOrCallsThatDoNotExist() {
    assertRefused(Ozz.run("fuzz", "--workdir", dir, "--seeds", dir.resolve("gone")), "--seeds");
    assertRefused(Ozz.run("fuzz", "--workdir", dir, "--enable", "no_such*"), "no_such*");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void callsThatLackTheirResource() {
    assertRefused(
        Ozz.run("fuzz", "--workdir", dir, "--enable", "read$watch_queue"), "pipe2$watch_queue");
  }

  @Test
  void aCallWhoseConstantIsNotDefined() throws IOException {
    Files.writeString(
        dir.resolve("box.txt"),
        "resource fd[int32]\nioctl$BOX(fd fd, cmd const[BOX_GET])\ndup(fd fd) fd\n");
    Files.writeString(
        dir.resolve("box.txt.const"), "arches = amd64\n__NR_ioctl = 16\n__NR_dup = 32\n");
    assertRefused(
        Ozz.run("fuzz", "--workdir", dir, "--descriptions", dir, "--enable", "ioctl$BOX"),
        "box.txt:2",
        "BOX_GET",
        dir.toString());
  }

  @Test
  void aFragmentThatTurnsOffKcov() throws IOException {
    Path fragment = Files.writeString(dir.resolve("mine.config"), "# CONFIG_KCOV is not set\n");
    assertRefused(
        Ozz.run("fuzz", "--workdir", dir, "--config", fragment), "CONFIG_KCOV", "mine.config");
  }

  @Test
  void aBaselineThatCannotWork() {
    String baseline = "--baseline=" + dir.resolve("gone");
    assertRefused(Ozz.run("fuzz", baseline), "Add --fail-on-finding");
    assertRefused(Ozz.run("fuzz", baseline, "--fail-on-finding", "--demo"), "stop this run early");
    assertRefused(Ozz.run("fuzz", baseline, "--fail-on-finding"), "gone: no such file");
  }

  @Test
  void aDemoOnAnotherKernel() {
    assertRefused(Ozz.run("fuzz", "--demo", "--preset", "full"), "long form");
  }

  @Test
  void aWorkDirectoryFromANewerOzzIsLeftUntouched() throws IOException {
    Path marker = Files.writeString(dir.resolve("ozz-format"), "2\r\n");

    assertRefused(Ozz.run("fuzz", "--workdir", dir), "format 2", "Upgrade");
    assertThat(dir.toFile().list()).containsExactly("ozz-format");
    assertThat(marker).hasContent("2\r\n");
  }

  @Test
  void aWorkDirectoryThatIsAFileOrNeverWasOne() throws IOException {
    Path file = Files.createFile(dir.resolve("file"));

    assertRefused(Ozz.run("fuzz", "--workdir", file.resolve("below")), "is a file");
    assertRefused(Ozz.run("report", "--workdir", dir), "not a work directory");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "enable_syscalls | [\"nothing\"]",
        "disable_syscalls | [\"nothing\"]",
        "no_mutate_syscalls | [\"nothing\"]",
        "syzkaller | \"/nowhere\"",
        "kernel_src | \"/nowhere\"",
        "kernel_obj | \"/nowhere\""
      })
  void anErrorInAConfigNamesItsKey(String key, String value) throws IOException {
    Path config =
        Files.writeString(dir.resolve("manager.cfg"), "{\"%s\": %s}".formatted(key, value));
    Ozz run = Ozz.run("fuzz", "--workdir", dir.resolve("work"), "--syz-config", config);
    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).contains("\"" + key + "\"");
  }
}
