package dev.ozz.core.vm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.syzlang.exec.Executable;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class GuestSchedulerTest extends SchedulerSuite {
  @Override
  Guest start() {
    return Stage.guests(GuestOptions.Scheduler.GUEST).start();
  }

  /** Not in the suite: where instructions are counted, a sleep takes none of the host's time. */
  @Test
  void aSamplerFindsTheCallThatTakesTheTime() {
    Executable program = new Executable(List.of(Stage.call("reset"), Stage.call("nap", 1500)), 0);
    List<Integer> caught = new ArrayList<>();

    try (Guest guest = start()) {
      guest.run(List.of(Job.sequential(program)), (job, call, interval) -> caught.add(call));
    }

    assertThat(caught).contains(1);
  }
}
