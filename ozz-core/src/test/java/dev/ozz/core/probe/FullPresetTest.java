package dev.ozz.core.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.build.Kernel;
import dev.ozz.core.model.Event;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.exec.Executable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The full preset: its descriptions, its pseudo-calls and lockdep. */
@Tag("long")
class FullPresetTest {
  private static Kernel kernel;
  private static Guest guest;

  @BeforeAll
  static void boot() {
    kernel = Lab.kernel("full").withModules(List.of(Lab.FILES.resolve("deadlock")));
    guest = Lab.boot(kernel, Scheduler.QEMU);
  }

  @AfterAll
  static void stop() {
    guest.close();
  }

  @Test
  void hasAllThatItsDescriptionsNeed() {
    assertThat(DescriptionLoader.embeddedFull().dropped()).isEmpty();
    assertThat(Lab.usable(DescriptionLoader.embeddedFull(), guest).excluded()).isEmpty();
  }

  @Test
  void itsDescriptionsCanDriveEachSubsystem() throws IOException {
    assertThat(Lab.surprisesIn("subsystems", DescriptionLoader.embeddedFull(), guest)).isEmpty();
  }

  @Test
  void soTheyCanWithoutSnapshots() throws IOException {
    try (Guest plain = Lab.boot(kernel, Scheduler.GUEST)) {
      assertThat(Lab.surprisesIn("subsystems", DescriptionLoader.embeddedFull(), plain)).isEmpty();
    }
  }

  @Test
  void thePseudoCallsWork() throws IOException {
    assertThat(Lab.surprisesIn("pseudo-calls", DescriptionLoader.load(Lab.syzkaller()), guest))
        .isEmpty();
  }

  @Test
  void eachKindOfLockdepReportStopsTheGuest() {
    Map.of(
            "inverted", "possible circular locking dependency",
            "no_rcu", "suspicious RCU usage",
            "held", "lock held when returning to user space")
        .forEach(
            (routine, report) -> {
              Executable program = new Executable(List.of(Calls.routine(routine, 0, 0, 0)), 0);
              JobResult result = guest.run(Job.sequential(program, Job.Option.PROFILE));
              assertThat(result.ending()).as(routine).isEqualTo(JobResult.Ending.CRASHED);
              assertThat(result.console()).contains(report);
            });
  }

  @Test
  void lockdepNeitherWritesNorOrdersInAProfile() {
    Executable program = new Executable(List.of(Calls.routine("nested", 0, 0, 0)), 0);
    List<Event> events =
        guest.run(Job.sequential(program, Job.Option.PROFILE)).calls().get(0).events();
    assertThat(events)
        .filteredOn(FullPresetTest::isInASpinlock)
        .filteredOn(event -> event.order() == Event.Order.RELEASE)
        .hasSize(2);
    assertThat(events)
        .filteredOn(event -> !isInASpinlock(event))
        .allMatch(event -> event.kind() == Event.Kind.LOAD)
        .allMatch(event -> event.order() == Event.Order.PLAIN || event.order() == Event.Order.ONCE);
  }

  private static boolean isInASpinlock(Event event) {
    return kernel.sites().find(event.site()).orElseThrow().frames().stream()
        .anyMatch(frame -> frame.file().startsWith("kernel/locking/spinlock"));
  }
}
