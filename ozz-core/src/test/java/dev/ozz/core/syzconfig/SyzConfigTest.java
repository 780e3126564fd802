package dev.ozz.core.syzconfig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.syzlang.select.CallFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyzConfigTest {
  @TempDir Path folder;

  /** Takes single quotes for double ones, and DIR for the test's folder. */
  private SyzConfig read(String json) throws IOException {
    String text = json.replace('\'', '"').replace("DIR", folder.toString());
    return SyzConfig.read(Files.writeString(folder.resolve("manager.cfg"), text));
  }

  @Test
  void takesWhatItKnowsAndNamesTheRest() throws IOException {
    Path config = Files.createFile(folder.resolve(".config"));
    Path corpus = Files.createFile(folder.resolve("corpus.db"));
    String text =
        """
        # A comment.
        {
          'target': 'linux/amd64', 'procs': 8, 'kernel_obj': 'DIR', 'workdir': 'DIR',
            # Another.
          'syzkaller': 'checkout', 'sandbox': 'setuid', 'image': null,
          'enable_syscalls': ['open*'], 'disable_syscalls': ['openat'], 'no_mutate_syscalls': ['open'],
          'vm': {'count': 3, 'mem': 4096, 'cpu': 2, 'cmdline': 'a=1 b=#'},
          'experimental': {'descriptions_mode': 'any', 'reset_acc_state': true}
        }
        """;
    for (String saved : List.of(text, "\uFEFF" + text.replace("\n", " \r\n"))) {
      SyzConfig read = read(saved);
      assertThat(read.machine())
          .isEqualTo(
              new SyzConfig.Machine(
                  Optional.of(folder),
                  "kernel_obj",
                  Optional.of(config),
                  Optional.of(3),
                  Optional.of(3L << 30),
                  List.of("a=1 b=#")));
      assertThat(read.calls())
          .isEqualTo(
              new SyzConfig.Calls(
                  Optional.of(Path.of("checkout")),
                  CallFilter.Mode.ANY,
                  List.of("open*"),
                  List.of("openat"),
                  List.of("open")));
      assertThat(read.corpus()).contains(corpus);
      assertThat(read.focus()).isEmpty();
      assertThat(read.notes())
          .hasSize(3)
          .endsWith("ignoring the keys procs, image, experimental.reset_acc_state, vm.cpu");
    }
  }

  @Test
  void filtersNameCodeByFileOrFunction() throws IOException {
    String area = "{'filter': {'files': ['^net/'], 'functions': ['^pipe_']}}";
    assertThat(read("{'experimental': {'focus_areas': [" + area + "]}}").focus().orElseThrow())
        .accepts(new Site.Frame("net/a.c", "f", 1), new Site.Frame("fs/pipe.c", "pipe_read", 1))
        .rejects(new Site.Frame("drivers/net/a.c", "free_pipe_info", 1));
    assertThat(read("{'cover_filter': {'files': ['^net/']}}").focus()).isPresent();
    assertThat(read("{'experimental': {'focus_areas': [" + area + ", {'weight': 1}]}}").focus())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {
        "{}, true",
        "{'ignores': ['^WARNING: CPU']}, false",
        "{'ignores': ['vfs_read']}, true",
        "{'suppressions': ['vfs_(?P<what>read)']}, false",
        "{'interests': ['^WARNING in pipe']}, true",
        "{'interests': ['^net/']}, false"
      })
  void filtersCrashes(String json, boolean kept) throws IOException {
    Crash crash =
        new Crash("WARNING in pipe_read", "", "pipe_read", "WARNING: CPU: 0\n vfs_read\n");
    assertThat(read(json).crashes().keeps(crash, SiteTable.of(List.of()))).isEqualTo(kept);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'target': 'linux/arm64'} | linux/amd64",
        "{'vm': {'count': '2'}} | vm.count",
        "{'vm': {'mem': -1}} | vm.mem",
        "{'enable_syscalls': 'open'} | a list of strings",
        "{'suppressions': ['(']} | regular expressions",
        "{'experimental': {'descriptions_mode': 'all'}} | manual, auto or any",
        "{'procs': 1,} | manager.cfg:1",
        "{} {} | manager.cfg:1",
        "[] | no JSON object"
      })
  void refusesWhatIsWrong(String json, String message) {
    assertThatThrownBy(() -> read(json))
        .isInstanceOf(OzzException.class)
        .hasMessageContaining(message);
  }
}
