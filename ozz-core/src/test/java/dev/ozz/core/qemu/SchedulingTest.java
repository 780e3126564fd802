package dev.ozz.core.qemu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SchedulingTest extends DeviceTestBase {
  @ParameterizedTest
  @EnumSource
  void pointsAreDueAtTheirOccurrence(Mode mode) throws IOException {
    Transcript guest = run("points", mode);

    assertThat(guest.of("version")).containsExactly(3);
    assertThat(guest.of("loaded")).containsExactly(0);
    assertThat(guest.of("other-site")).containsExactly(0, 0, 0);
    assertThat(guest.of("before")).containsExactly(0, 0, 1, 0, 4, 0);
    assertThat(guest.of("after")).containsExactly(2, 0);
    assertThat(guest.of("other-thread")).containsExactly(0, 3, 0);
    assertThat(guest.of("reloaded")).containsExactly(0);
    assertThat(guest.of("from-checkpoint")).containsExactly(0, 1, 0, 1);
    assertThat(guest.of("largest")).containsExactly(1024, 1024);
  }

  @Test
  void theGuestsCopyOfAPlanLacksOnlyThePointsOccurrences() throws IOException {
    List<Integer> words = run("points", Mode.ONE_THREAD).of("copy");

    assertThat(words.subList(0, 3)).containsExactly(1, 4, 1);
    assertThat(words.subList(3, 8)).containsExactly(0, 9, 0, 0, 0);
    assertThat(words.subList(8, 13)).containsExactly(0, 9, 0, 1, 0);
    assertThat(words.subList(13, 18)).containsExactly(1, 9, 0, 0, 1);
    assertThat(words.subList(18, 23)).containsExactly(0, 9, 0, 0, 1);
    assertThat(words.subList(23, words.size())).containsExactly(1, 8, 6, 1, 2);
  }

  @ParameterizedTest
  @EnumSource
  void noWakeUpIsLost(Mode mode) throws IOException {
    Transcript guest = run("handoff", mode);

    assertThat(guest.of("steps")).containsExactly(4000);
    assertThat(guest.of("out-of-turn")).containsExactly(0);
  }

  @ParameterizedTest
  @EnumSource
  void aSuspendedCpuRunsNothingEvenAfterARewind(Mode mode) throws IOException {
    Transcript guest = run("suspension", mode);

    // Suspended, checkpointed, resumed, rewound, resumed. The interrupt waits for each resume.
    assertThat(guest.of("progress")).containsExactly(1, 1, 2, 1, 2);
    assertThat(guest.of("interrupts")).containsExactly(0, 0, 1, 0, 1);
    assertThat(guest.of("last-cpu")).containsExactly(REFUSED);
    assertThat(guest.of("with-permit")).containsExactly(0, REFUSED);
    assertThat(guest.of("after-load")).containsExactly(REFUSED);
  }
}
