package dev.ozz.core.vm;

import static dev.ozz.core.vm.Stage.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExactSchedulerTest extends SchedulerSuite {
  @Override
  Guest start() {
    return Stage.guests(GuestOptions.Scheduler.QEMU).startExact();
  }

  @Test
  void evenTheClockRepeatsAcrossRunsAndBoots() {
    Job job = Stage.pair(call("nap", 10), call("clock"), Plan.inTurn(0));
    try (Guest one = start();
        Guest other = start()) {
      JobResult first = one.run(job);
      assertThat(Stage.values(first).get(1)).isPositive();
      assertThat(List.of(one.run(job), other.run(job))).containsOnly(first);
    }
  }
}
