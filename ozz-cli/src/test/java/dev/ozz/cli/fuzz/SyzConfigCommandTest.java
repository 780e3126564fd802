package dev.ozz.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyzConfigCommandTest {
  private static final Path DESCRIPTIONS =
      Path.of(
          System.getProperty("ozz.root"),
          "ozz-core/src/test/resources/dev/ozz/core/probe/descriptions");

  @TempDir Path folder;

  private Path config(String keys) throws IOException {
    String json = "{'syzkaller': '%s', 'procs': 6, %s}".formatted(DESCRIPTIONS, keys);
    return Files.writeString(folder.resolve("manager.cfg"), json.replace('\'', '"'));
  }

  @Test
  void aPatternThatMatchesNothingIsRefused() throws IOException {
    for (String key : new String[] {"enable", "disable", "no_mutate"}) {
      Ozz run =
          Ozz.run(
              "fuzz",
              "--workdir",
              folder.resolve("work"),
              "--syz-config",
              config("'" + key + "_syscalls': ['opne']"));
      assertThat(run.exitCode()).isEqualTo(2);
      assertThat(run.err()).contains("'opne' matches no call", "ignoring the keys procs");
    }
  }

  @Test
  void aCountOfGuestsIsCutToWhatTheHostHasMemoryFor() throws IOException {
    Path config = config("'vm': {'count': 100000, 'mem': 2048}, 'enable_syscalls': ['opne']");

    assertThat(Ozz.run("fuzz", "--workdir", folder.resolve("work"), "--syz-config", config).err())
        .contains("vm.count is 100000, but this machine has memory for");
  }

  @Test
  @Tag("kernel")
  void theRunFollowsTheConfigAndTheProbe() throws IOException {
    Path seed =
        Files.writeString(
            folder.resolve("seed"),
            "open$absent(&AUTO, 0x0)\nopen$either(&AUTO='/dev/zero\\x00', 0x0)\n");
    Path work = folder.resolve("work");
    Path config =
        config(
            "'enable_syscalls': ['open$*'], 'vm': {'count': 1}, 'cover_filter': {'functions': ['^do_sys_openat2$']}");
    Ozz run =
        Ozz.run(
            "fuzz",
            "--json",
            "--time",
            "1s",
            "--workdir",
            work,
            "--seeds",
            seed,
            "--syz-config",
            config);
    assertThat(run.json(0).get("focus").findValuesAsText("function"))
        .containsExactly("do_sys_openat2");
    assertThat(run.err()).contains("with 1 calls on 1 guest", "left calls out of " + seed);
    assertThat(work.resolve("calls-off.txt"))
        .hasContent("open$absent: the guest has no file /dev/absent");
  }
}
