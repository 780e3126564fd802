package dev.ozz.core.litmus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ozz.core.base.Command;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.exec.Executable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The pass reads LLVM's own orderings and fences. {@code scripts/test-long rust} runs this. */
@Tag("long")
class RustExampleTest {
  private static Guest guest;

  @BeforeAll
  static void build(@TempDir Path module) throws IOException {
    String rustc = System.getenv("OZZ_RUSTC");
    assumeTrue(rustc != null, "OZZ_RUSTC names no Rust compiler");
    for (String name : List.of("Kbuild", "glue.c")) {
      Files.copy(Lab.RESOURCES.resolve("rust").resolve(name), module.resolve(name));
    }
    // The source stays outside the folder, or Kbuild would compile it by its own rule.
    Command.of(
            rustc,
            Lab.RESOURCES.resolve("rust/publish.rs").toString(),
            "--edition=2021",
            "--crate-type=staticlib",
            "--emit=llvm-ir",
            "-Copt-level=2",
            "-Clto",
            "-Cpanic=abort",
            "-Cdebuginfo=line-tables-only",
            "-Ccode-model=kernel",
            "-Crelocation-model=static",
            "-Cno-redzone")
        .in(module)
        .check("compiling the Rust example");
    guest = Lab.guests(module, Scheduler.QEMU).start();
  }

  @AfterAll
  static void stop() {
    if (guest != null) {
      guest.close();
    }
  }

  /** Styles: 0 is relaxed, 1 release or acquire, and 2 a fence. */
  @ParameterizedTest
  @CsvSource({
    "0, 0, true, true",
    "0, 1, true, false",
    "1, 0, false, true",
    "1, 1, false, false",
    "2, 2, false, false"
  })
  void onlyARelaxedSideFailsTheAssertion(
      int writer, int reader, boolean failsByDelay, boolean failsByOldValue) {
    Executable program =
        new Executable(
            List.of(
                Calls.routine("reset", 0, 0, 0),
                Calls.routine("publish", writer, 0, 0),
                Calls.routine("consume", reader, 0, 0)),
            0);
    JobResult inOrder = guest.run(Job.test(program, 1, 2, Plan.inTurn(0), Job.Option.PROFILE));
    assertThat(inOrder.survived()).isTrue();
    List<Event> stores = atomics(inOrder.calls().get(1));
    List<Event> loads = atomics(inOrder.calls().get(2));

    Plan delay =
        new Plan(
            0,
            List.of(Plan.Point.after(0, stores.get(1))),
            List.of(Plan.Request.delayStoreAt(0, stores.get(0))));
    Plan oldValue = new Plan(0, List.of(), List.of(Plan.Request.readOldValueAt(1, loads.get(1))));
    assertThat(fails(program, delay)).isEqualTo(failsByDelay);
    assertThat(fails(program, oldValue)).isEqualTo(failsByOldValue);
  }

  private static List<Event> atomics(CallResult call) {
    return call.events().stream()
        .filter(event -> event.address() != 0 && event.order() != Event.Order.PLAIN)
        .toList();
  }

  private static boolean fails(Executable program, Plan plan) {
    JobResult result = guest.run(Job.test(program, 1, 2, plan));
    assertThat(result.survived() || result.console().contains("Rust assertion failed"))
        .as(result.console())
        .isTrue();
    return !result.survived();
  }
}
