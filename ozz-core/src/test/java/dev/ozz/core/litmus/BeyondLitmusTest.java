package dev.ozz.core.litmus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import dev.ozz.core.vm.Job;
import dev.ozz.syzlang.exec.Executable;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A returned index, a long copy and a stored index keep their order unless the runtime is broken.
 */
@Tag("kernel")
class BeyondLitmusTest {
  private static final int LONG_COPY = 1;

  @ParameterizedTest
  @CsvSource({
    "0, 0, false",
    "0, 128, true",
    "1, 0, false",
    "1, 1, true",
    "2, 0, false",
    "2, 64, true"
  })
  void onlyASabotagedRuntimeShowsTheFlagAlone(int idiom, int sabotage, boolean stale) {
    Executable program =
        new Executable(
            Stream.of("b.reset", "b.write", "b.read")
                .map(name -> Calls.routine(name, idiom, 0, 0))
                .toList(),
            0);
    try (Guest guest =
        Lab.guests(Lab.RESOURCES.resolve("beyond"), Scheduler.QEMU)
            .withKernelArguments(List.of("ozz_sabotage=" + sabotage))
            .start()) {
      List<CallResult> calls =
          guest.run(Job.test(program, 1, 2, Plan.inTurn(0), Job.Option.PROFILE)).calls();
      List<Event> stores = calls.get(1).events().stream().filter(Event::writes).toList();
      List<Event> loads = calls.get(2).events().stream().filter(Event::reads).toList();
      Event lastStore = stores.get(stores.size() - 1);
      Event lastLoad = loads.get(loads.size() - 1);
      Plan plan =
          idiom == LONG_COPY
              ? new Plan(
                  0,
                  List.of(Plan.Point.after(0, lastStore)),
                  List.of(Plan.Request.delayStoreAt(0, stores.get(0))))
              : new Plan(0, List.of(), List.of(Plan.Request.readOldValueAt(1, lastLoad)));

      assertThat(guest.run(Job.test(program, 1, 2, plan)).calls().get(2).value())
          .isEqualTo(stale ? 1 : 0);
    }
  }
}
