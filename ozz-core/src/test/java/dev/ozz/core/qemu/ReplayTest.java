package dev.ozz.core.qemu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplayTest extends DeviceTestBase {
  private static final int RUNS = 4;

  @Test
  void countedRunsAreIdenticalWhateverTheHostDoes() throws IOException {
    List<Integer> digests = new ArrayList<>(run("replay", Mode.COUNTED).of("digest"));
    try (TestMachine machine = start("replay", Mode.COUNTED)) {
      digests.addAll(machine.finish().of("digest"));
      // All but the last of these cut a run short, wherever it has got to.
      for (int i = 0; i < 50; i++) {
        machine.ask("restore");
        machine.ask("stats");
      }
      // A line that was cut short runs into the next, which is whole.
      for (String line : machine.finish().lines()) {
        digests.add(Integer.valueOf(line.substring(line.lastIndexOf(' ') + 1)));
      }
    }

    assertThat(digests).hasSizeGreaterThan(2 * RUNS).containsOnly(digests.get(0));
  }

  @Test
  void theDigestShowsAChangeOfTiming() throws IOException {
    assertThat(run("replay", Mode.ONE_THREAD).of("digest")).hasSize(RUNS).doesNotHaveDuplicates();
  }
}
