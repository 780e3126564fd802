package dev.ozz.core.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.build.Kernel;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.text.ParsedProgram;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The wide preset, with its own descriptions and with syzkaller's. */
@Tag("long")
class WidePresetTest {
  private static final Descriptions EMBEDDED = DescriptionLoader.embeddedWide();
  private static final String SEEDS = System.getProperty("ozz.root") + "/docs/seeds";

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
    kernel = Lab.kernel("wide");
    guest = Lab.boot(kernel, Scheduler.QEMU);
  }

  @AfterAll
  static void stop() {
    guest.close();
  }

  @Test
  void hasAllThatItsDescriptionsNeed() {
    assertThat(EMBEDDED.dropped()).isEmpty();
    assertThat(Lab.usable(EMBEDDED, guest).excluded()).isEmpty();
  }

  /** The second time shows that the cgroups, filters, gadget and module are rewound. */
  @RepeatedTest(2)
  void itsDescriptionsCanDriveEachSubsystem() throws IOException {
    assertThat(Lab.surprisesIn("wide", EMBEDDED, guest)).isEmpty();
  }

  @Test
  void theFullPresetsProgramsGoAsTheyDoThere() throws IOException {
    assertThat(Lab.surprisesIn("subsystems", EMBEDDED, guest)).isEmpty();
  }

  @Test
  void theSeedsMountTheirImages() throws IOException {
    assertThat(Lab.surprisesIn(SEEDS, EMBEDDED, guest)).isEmpty();
  }

  @Test
  void syzkallersProgramsGoAsTheirCommentsSay() throws IOException {
    CallSelection usable = Lab.usable(DescriptionLoader.load(Lab.syzkaller()), guest);
    List<Path> files = new ArrayList<>(Lab.filesIn(Lab.syzkaller().resolve("programs")));
    files.addAll(Lab.filesIn(Lab.syzkaller().resolve("images-and-usb")));
    Map<String, List<String>> surprises = new TreeMap<>();
    for (Path file : files) {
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
    assertThat(surprises).hasSizeGreaterThanOrEqualTo(20);
    surprises.values().removeIf(List::isEmpty);
    assertThat(surprises).isEqualTo(EXCEPTIONS);
  }
}
