package dev.ozz.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("kernel")
class GuestLifetimeTest {
  @TempDir private Path dir;

  private static List<ProcessHandle> qemus(Process ozz) {
    return ozz.descendants()
        .filter(child -> child.info().command().orElse("").contains("qemu-system"))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"INT, 130", "KILL, 137"})
  void noQemuOutlivesACampaign(String signal, int exitCode) throws Exception {
    Path work = dir.resolve("work");
    Process ozz =
        OzzProcess.start(
            Map.of(), dir.resolve("err"), "fuzz", "--vms=2", "--accel=tcg", "--workdir=" + work);
    try {
      while (qemus(ozz).size() < 2 || !Files.exists(work.resolve("corpus"))) {
        assertThat(ozz.waitFor(100, TimeUnit.MILLISECONDS)).isFalse();
      }
      List<ProcessHandle> qemus = qemus(ozz);

      OzzProcess.signal(ozz, signal);

      assertThat(ozz.waitFor()).isEqualTo(exitCode);
      assertThat(qemus)
          .hasSize(2)
          .allSatisfy(qemu -> assertThat(qemu.onExit()).succeedsWithin(Duration.ofMinutes(2)));
    } finally {
      ozz.destroyForcibly();
    }
  }

  @Test
  void aQemuThatCannotBeBuiltIsAnErrorOnlyIfItWasAskedFor() throws Exception {
    String program = Files.writeString(dir.resolve("one.syz"), "close(0x3)\n").toString();
    Map<String, String> noSource = Map.of("OZZ_QEMU_SOURCE", dir.toString());
    Path errors = dir.resolve("err");

    assertThat(OzzProcess.start(noSource, errors, "run", program, "--accel=tcg").waitFor())
        .isZero();
    assertThat(errors).content().contains(dir.toString(), "--scheduler guest");
    assertThat(OzzProcess.start(noSource, errors, "run", program, "--scheduler=qemu").waitFor())
        .isEqualTo(3);
  }
}
