package dev.ozz.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ozz.cli.fuzz.Ozz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each finding's litmus test shows its outcome in {@code ozz litmus}, but not with its fix in. */
@Tag("kernel")
class PatternTest {
  private static final Path MODULE = Ozz.RESOURCES.resolve("patterns");

  @TempDir Path dir;

  @Test
  void everyPatternShowsItsOutcomeUntilItIsFixed() throws IOException {
    String pipe =
        patternOf(
            Ozz.RESOURCES.resolve("programs/key-notification.syz"),
            "--drop-barrier",
            "kernel/watch_queue.c:post_one_notification");
    List<String> patterns =
        List.of(
            pipe,
            planted(0, 1),
            planted(2, 3),
            planted(4, 5),
            planted(6, 7, 8),
            planted(9, 10),
            planted(11, 12),
            planted(13, 14),
            planted(15, 16));
    Path folder = Files.createDirectory(dir.resolve("litmus"));
    for (int i = 0; i < patterns.size(); i++) {
      Files.writeString(folder.resolve("broken" + i + ".litmus"), patterns.get(i));
      Files.writeString(
          folder.resolve("fixed" + i + ".litmus"), patterns.get(i).replace("// fix: ", ""));
    }

    JsonNode tests = Ozz.run("litmus", folder, "--json", "--vms", 1).json(0).get("tests");

    List<String> expected = new ArrayList<>(Collections.nCopies(patterns.size(), "true"));
    expected.addAll(Collections.nCopies(patterns.size(), "false"));
    assertThat(tests.findValuesAsText("observed")).as("%s%s", patterns, tests).isEqualTo(expected);
    assertThat(tests.findValuesAsText("complete").subList(patterns.size(), expected.size()))
        .containsOnly("true");
    assertThat(pipe)
        .startsWith("C store-store")
        .containsSubsequence(
            "*data = 1;", "// fix: smp_store_release(flag, 1);", "WRITE_ONCE(*flag, 1);")
        .contains("r0 = smp_load_acquire(flag); // pipe_read fs/pipe.c:");
    assertThat(patterns.get(1)).contains("READ_ONCE(*r0)");
    assertThat(patterns.get(2)).contains("data1", "// fix: smp_wmb();", "// fix: smp_rmb();");
    assertThat(patterns.get(3)).startsWith("C load-load").contains("\tsmp_wmb();");
    assertThat(patterns.get(4)).startsWith("C store-load").contains("xchg(flag");
    assertThat(patterns.get(5)).contains("xchg_relaxed(flag");
    assertThat(patterns.get(6)).contains("Stands for a free");
    assertThat(patterns.get(7))
        .contains("// fix: WRITE_ONCE(*flag, ", "// fix: r0 = READ_ONCE(*flag);");
    assertThat(patterns.get(8)).contains("// fix: r0 = READ_ONCE(*flag);", "r1 = *r0;");
  }

  private String planted(int... steps) throws IOException {
    StringBuilder program =
        new StringBuilder("r0 = open$patterns(&(0x7f0000000000)='/proc/patterns\\x00', 0x0)\n");
    for (int step : steps) {
      program.append("ioctl$patterns(r0, 0x7000, 0x%x)\n".formatted(step));
    }
    Path file = Files.writeString(dir.resolve("program.syz"), program);
    return patternOf(file, "--module=" + MODULE, "--descriptions=" + MODULE);
  }

  private String patternOf(Path program, String flag, String another) throws IOException {
    JsonNode result =
        Ozz.run("reproduce", program, flag, another, "--json", "--workdir", dir.resolve("work"))
            .json(0);
    return Files.readString(Path.of(result.at("/findings/0/dir").asText(), "pattern.litmus"));
  }
}
