package dev.ozz.core.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ozz.core.build.Kernel;
import dev.ozz.core.model.Event;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.select.CallFilter;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.text.ParsedProgram;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The full preset, with its own descriptions and with syzkaller's. */
@Tag("long")
class FullPresetTest {
  /** The programs of syzkaller's that go otherwise here; docs/executor.md says why. */
  private static final Map<String, List<String>> EXCEPTIONS =
      Map.of(
          "bpf_helpers", List.of("0 bpf$PROG_LOAD: 'EINVAL', not ''"),
          "execve_elf", List.of("4 execveat$binfmt: 'unfinished', not ''"),
          "exit1", List.of("1 exit_group: 'unfinished', not 'unexecuted'"),
          "fuse_deadlock", List.of("4 pread64: 'EINVAL', not 'blocked'"),
          "nvme",
              List.of(
                  "0 syz_socket_connect_nvme_tcp: 'ECONNREFUSED', not ''",
                  "1 close: 'errno 9', not ''"));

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

  private static Path syzkaller() {
    Path folder = Path.of(System.getProperty("ozz.shared", ""), "syzkaller");
    assumeTrue(Files.exists(folder), "set ozz.shared to a folder that has syzkaller");
    return folder;
  }

  private static CallSelection usable(Descriptions descriptions) {
    CallSelection all =
        CallSelection.of(descriptions, new CallFilter(List.of(), List.of(), Calls.pseudoCalls()));
    return all.without(KernelProbe.unsupported(all.calls(), guest));
  }

  private static Map<String, List<String>> surprisesIn(
      String folder, Descriptions descriptions, Guest on) throws IOException {
    Map<String, List<String>> surprises = new TreeMap<>();
    for (Path file : Lab.filesIn(Lab.FILES.resolve(folder))) {
      surprises.put(
          file.getFileName().toString(), Lab.surprises(Lab.parse(file, descriptions), on));
    }
    assertThat(surprises).isNotEmpty();
    surprises.values().removeIf(List::isEmpty);
    return surprises;
  }

  @Test
  void hasAllThatItsDescriptionsNeed() {
    assertThat(DescriptionLoader.embeddedFull().dropped()).isEmpty();
    assertThat(usable(DescriptionLoader.embeddedFull()).excluded()).isEmpty();
  }

  @Test
  void itsDescriptionsCanDriveEachSubsystem() throws IOException {
    assertThat(surprisesIn("subsystems", DescriptionLoader.embeddedFull(), guest)).isEmpty();
  }

  @Test
  void soTheyCanWithoutSnapshots() throws IOException {
    try (Guest plain = Lab.boot(kernel, Scheduler.GUEST)) {
      assertThat(surprisesIn("subsystems", DescriptionLoader.embeddedFull(), plain)).isEmpty();
    }
  }

  @Test
  void thePseudoCallsWork() throws IOException {
    assertThat(surprisesIn("pseudo-calls", DescriptionLoader.load(syzkaller()), guest)).isEmpty();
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

  @Test
  void syzkallersProgramsGoAsTheirCommentsSay() throws IOException {
    CallSelection usable = usable(DescriptionLoader.load(syzkaller()));
    Map<String, List<String>> surprises = new TreeMap<>();
    for (Path file : Lab.filesIn(syzkaller().resolve("programs"))) {
      if (ProgramParser.foreignArchitecture(Files.readAllBytes(file)).isPresent()) {
        continue;
      }
      String name = file.getFileName().toString();
      ParsedProgram parsed = Lab.parse(file, usable.descriptions());
      Optional<String> why = usable.whyNotRunnable(parsed.program());
      if (why.isEmpty()) {
        surprises.put(name, Lab.surprises(parsed, guest));
      }
      System.out.println(name + ": " + why.orElseGet(() -> "ran " + surprises.get(name)));
    }
    assertThat(surprises).hasSizeGreaterThanOrEqualTo(10);
    surprises.values().removeIf(List::isEmpty);
    assertThat(surprises).isEqualTo(EXCEPTIONS);
  }
}
