package dev.ozz.core.qemu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.base.Command;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class BadInputTest extends DeviceTestBase {
  @ParameterizedTest
  @EnumSource
  void malformedHypercallsChangeNothing(Mode mode) throws IOException {
    assertThat(run("malformed", mode).lines())
        .containsExactly("checkpoint 0", "accepted 0", "answered 0", "buffer 12345", "due 1");
  }

  @Test
  void eachControlLineGetsOneAnswerInOrder() throws IOException {
    try (TestMachine machine = start("handoff", Mode.ONE_THREAD)) {
      machine.send("restore\n\nreboot\nstats" + " ".repeat(5000) + "x\n stats \r\n");

      assertThat(machine.reply()).isEqualTo("error the guest has taken no checkpoint");
      assertThat(machine.reply()).startsWith("error unknown command");
      assertThat(machine.reply()).startsWith("error unknown command");
      assertThat(machine.reply()).isEqualTo("error line too long");
      assertThat(machine.reply()).startsWith("ok rewinds=0 ");
    }
  }

  @ParameterizedTest
  @EnumSource
  void qemuEndsWhenTheHostHangsUp(Mode mode) throws IOException, InterruptedException {
    try (TestMachine machine = start("stuck", mode)) {
      machine.nextLine();

      assertThat(machine.hangUp()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0x100000, 0, a range of guest RAM",
    "0xffff000, 0x2000, a range of guest RAM",
    "0xfffffffffffff000, 0x2000, a range of guest RAM",
    "0xe0000, 0x40000, a range of guest RAM",
    "0x100800, 0x1000, multiples of 4096"
  })
  void aBadChannelStopsQemuFromStarting(String base, String size, String complaint) {
    assertRefused(
        TestMachine.commandLine(Mode.ONE_THREAD, "channel-base=" + base + ",channel-size=" + size),
        complaint);
  }

  @Test
  void soDoesADeviceThatCannotBeRewound() {
    List<String> words = TestMachine.commandLine(Mode.ONE_THREAD, TestMachine.CHANNEL);
    words.addAll(List.of("-device", "virtio-serial-device"));

    assertRefused(words, "cannot rewind the device virtio-serial-device");
  }

  private static void assertRefused(List<String> words, String complaint) {
    words.addAll(0, List.of("timeout", "60"));
    Command.Result result = Command.of(words).run();

    assertThat(result.exitCode()).isEqualTo(1);
    assertThat(result.tail()).anyMatch(line -> line.contains(complaint));
  }
}
