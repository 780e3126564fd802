package dev.ozz.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real launcher in a small checkout, where Java, Maven, apt and sudo are scripts. */
class LauncherTest {
  private static final String REAL_TOOLS =
      "bash cat cut dirname env find flock gzip mkdir mktemp mv readlink rm sed sha256sum sort tar touch true";

  @TempDir private Path dir;
  private Path checkout;

  @BeforeEach
  void createCheckout() throws IOException {
    checkout = dir.resolve("my ozz");
    List.of("pom.xml", ".mvn/jvm.config", "ozz-core/pom.xml")
        .forEach(file -> AtomicFiles.write(checkout.resolve(file), ""));
    AtomicFiles.write(
        checkout.resolve("ozz-core/src/main/resources/dev/ozz/core/base/packages.tsv"),
        "# comment\njava\tjre\t-\t-\tozz\nflex\tflex-pkg\t-\t-\tkernel\nlint\tlint\t-\t-\ttests\n");
    Files.copy(Path.of(System.getProperty("ozz.root"), "ozz"), checkout.resolve("ozz"));
    Files.createSymbolicLink(dir.resolve("link"), checkout.resolve("ozz"));
    tool("id", "echo 0");
    tool("java", "for word; do last=$word; done; echo \"ran with $last\"; exit 7");
    tool("flex", "");
    tool("apt-get", "echo \"apt-get $*\"");
    tool("apt-cache", "");
    tool("sudo", "echo sudo; \"$@\"");
    tool(
        "mvn",
        "printf 'Maven ran\\033[0m\\n'; mkdir -p ozz-cli/target && cd ozz-cli/target && mkdir -p a/lib"
            + " && touch a/lib/ozz.jar && tar -czf run-1.tar.gz a");
    for (String real : REAL_TOOLS.split(" ")) {
      Files.createSymbolicLink(dir.resolve("bin").resolve(real), Tools.require(real));
    }
  }

  /** JUnit would warn of each link that leads out of its folder. */
  @AfterEach
  void deleteTools() {
    FileTrees.delete(dir.resolve("bin"));
  }

  private void tool(String name, String script) {
    Path file = dir.resolve("bin").resolve(name);
    AtomicFiles.write(file, "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  private Command launcher(String argument) {
    return Command.of("./link", argument)
        .in(dir)
        .keepEnv(name -> false)
        .env("PATH", dir.resolve("bin").toString());
  }

  private static String said(Command command, int exitCode) {
    Command.Result result = command.run();
    String output = String.join("\n", result.tail());
    assertThat(result.exitCode()).as(output).isEqualTo(exitCode);
    return output;
  }

  @Test
  void buildsOnlyWhenStaleAndPassesArgumentsAndTheExitCode() {
    assertThat(said(launcher("two words"), 7)).contains("Maven ran\n").endsWith("with two words");
    assertThat(said(launcher("again"), 7)).isEqualTo("ran with again");
    AtomicFiles.write(checkout.resolve("ozz-core/src/main/New.java"), "");
    assertThat(said(launcher("edited"), 7)).contains("Maven ran");
    assertThat(FileTrees.children(checkout.resolve("target/run")))
        .filteredOn(Files::isDirectory)
        .hasSize(1);
  }

  @Test
  void keepsStandardOutputForTheCommand() {
    tool("java", "echo {}");
    FileTrees.delete(dir.resolve("bin/flex"));
    assertThat(launcher("--json").output()).isEqualTo("{}\n");
  }

  @Test
  void installsWhatIsMissingThroughSudoWhenNotRoot() {
    FileTrees.delete(dir.resolve("bin/flex"));
    assertThat(said(launcher("fuzz"), 7))
        .contains("installing flex-pkg\n", "install -y --no-install-recommends flex-pkg\n")
        .doesNotContain("sudo");
    tool("id", "echo 1000");
    assertThat(said(launcher("fuzz"), 7)).contains("sudo\napt-get");
    assertThat(said(launcher("fuzz").env("OZZ_NO_INSTALL", "1"), 7)).doesNotContain("apt-get");
  }

  @Test
  void goesOnWhenPackagesCannotBeInstalled() {
    tool("apt-get", "exit 100");
    FileTrees.delete(dir.resolve("bin/flex"));
    assertThat(said(launcher("doctor"), 7)).contains("did not install flex-pkg", "with doctor");
    FileTrees.delete(dir.resolve("bin/java"));
    assertThat(said(launcher("doctor"), 3)).contains("apt-get install flex-pkg jre");
    assertThat(said(launcher("--help"), 0)).contains("Usage");
  }

  @Test
  void borrowsTheSecuritySuiteWhereDebianLacksIt() {
    FileTrees.delete(dir.resolve("bin/flex"));
    tool(
        "apt-get",
        """
        case $* in
        indextargets*) echo 'bookworm file:/mirror/debian/' ;;
        *SourceList=*install*) for word; do [ -f "${word#*=}" ] && cat "${word#*=}"; done; true ;;
        *install*) exit 100 ;;
        esac""");

    assertThat(said(launcher("--install-packages"), 0))
        .contains("deb file:/mirror/debian-security bookworm-security main")
        .doesNotContain("Maven ran");
    said(launcher("--install-packages").env("OZZ_NO_INSTALL", "1"), 3);
  }

  @Test
  void aFailedBuildIsExitThree() {
    tool("mvn", "echo broken; exit 1");
    assertThat(said(launcher("fuzz"), 3)).contains("broken", "the build failed");
  }

  @Test
  void neitherInstallsNorNamesAPackageThatTheSystemLacks() {
    tool("apt-get", "echo \"apt-get $*\"; case $* in *flex-pkg*) exit 100 ;; esac");
    tool("apt-cache", "[ \"$2\" = jre ]");
    FileTrees.delete(dir.resolve("bin/flex"));
    FileTrees.delete(dir.resolve("bin/java"));
    assertThat(said(launcher("doctor"), 3))
        .contains("--no-install-recommends jre\n")
        .endsWith("Run: sudo apt-get install jre");
  }

  @Test
  void namesNoPackageOnASystemWithoutApt() {
    FileTrees.delete(dir.resolve("bin/apt-get"));
    FileTrees.delete(dir.resolve("bin/flex"));
    assertThat(said(launcher("fuzz"), 7)).doesNotContain("flex-pkg");
  }
}
