package dev.ozz.core.qemu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SnapshotTest extends DeviceTestBase {
  private static final String RESTORED = "ok \\d+ \\d+";

  @ParameterizedTest
  @EnumSource
  void levelOneLiesOnLevelZeroAndDiesWithIt(Mode mode) throws IOException {
    // Each digit of "memory" is a word on a page of its own.
    assertThat(String.join("\n", run("levels", mode).lines()))
        .isEqualToIgnoringWhitespace(
            """
            too-early -1  too-early -1
            base 0        memory 100  no-upper -1  second-base -1
            upper 0       memory 220
            upper 1       memory 220
            upper 1       memory 220
            replaced 0    memory 323
            replaced 1    memory 323
            base 1        memory 100  no-upper -1
                          memory 100
            """);
  }

  @ParameterizedTest
  @EnumSource
  void registersOfCpuAndDevicesGoBack(Mode mode) throws IOException {
    Transcript guest = run("state", mode);

    for (String part : List.of("serial", "pic", "rtc", "pit", "ioapic", "apic", "cr2", "dr0")) {
      assertThat(guest.of(part)).as(part).containsExactly(2, 3, 2, 3);
    }
  }

  @ParameterizedTest
  @EnumSource
  void noStaleMappingOrTranslationSurvives(Mode mode) throws IOException {
    Transcript guest = run("code", mode);

    assertThat(guest.of("mapped-data")).containsExactly(1, 2, 1, 1, 1, 2);
    assertThat(guest.of("mapped-code")).containsExactly(1, 2, 1, 1, 1, 2);
    assertThat(guest.of("written-code")).containsExactly(3, 3, 3, 4, 3, 3);
  }

  @ParameterizedTest
  @EnumSource
  void linkedJumpsFollowPatchedCodeAndReloadedModules(Mode mode) throws IOException {
    Transcript guest = run("image", mode);

    assertThat(guest.of("image")).containsExactly(10, 20, 25, 10, 20, 25);
    assertThat(guest.of("module")).containsExactly(40, 80, 40, 80);
  }

  @ParameterizedTest
  @EnumSource
  void timeAndTimersGoBack(Mode mode) throws IOException {
    Transcript guest = run("time", mode);

    assertThat(guest.of("tsc-went-back")).containsExactly(1);
    assertThat(guest.of("interrupts")).containsExactly(0, 1, 0, 1);
  }

  @ParameterizedTest
  @EnumSource
  void aRewindDropsTheByteInTheSerialPortAndLetsTheNextIn(Mode mode) throws IOException {
    try (TestMachine machine = start("input", mode)) {
      assertThat(machine.nextLine()).isEqualTo("checkpoint 0");
      machine.type("ab");

      assertThat(machine.finish().of("received")).containsExactly((int) 'b');
    }
  }

  @ParameterizedTest
  @CsvSource({"ONE_THREAD, 1000", "COUNTED, 100", "THREAD_PER_CPU, 100"})
  void theHostRestoresAStuckGuestWithoutGrowing(Mode mode, int restores) throws IOException {
    try (TestMachine machine = start("stuck", mode)) {
      restoreRepeatedly(machine, 20);
      long warm = machine.residentKilobytes();
      restoreRepeatedly(machine, restores);

      assertThat(machine.residentKilobytes() - warm).isLessThan(256);
    }
  }

  private static void restoreRepeatedly(TestMachine machine, int times) throws IOException {
    for (int i = 0; i < times; i++) {
      assertThat(machine.nextLine()).isEqualTo("wrecked-pages 0");
      assertThat(machine.ask("restore")).matches(RESTORED);
    }
  }

  @Test
  void aRestoreCopiesOnlyWhatWasWritten() throws IOException {
    try (TestMachine machine = start("stuck", Mode.ONE_THREAD)) {
      machine.nextLine();
      int pages = Integer.parseInt(machine.ask("restore").split(" ", -1)[2]);

      // The guest wrecks 200 pages, and writes to its stacks and variables.
      assertThat(pages).isBetween(200, 210);
      assertThat(machine.ask("stats"))
          .matches("ok rewinds=1 rewind_ns=[1-9]\\d* rewind_pages=" + pages + " checkpoints=0 .*");
    }
  }
}
