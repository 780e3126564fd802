package dev.ozz.core.vm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.GuestOptions.Accel;
import dev.ozz.syzlang.exec.Executable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** QEMU's own failures are faults of the tool, and never findings. */
@Tag("kernel")
class QemuFaultTest {
  private static final Duration TRIAL = Duration.ofMillis(500);

  @TempDir Path folder;

  /** A machine whose QEMU is a shell script, so nothing here opens /dev/kvm. */
  private Machine pretend(String script) throws IOException {
    Path qemu = Files.writeString(folder.resolve("qemu"), "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(qemu, PosixFilePermissions.fromString("rwx------"));
    return new Machine(
        qemu, null, Stage.KERNEL, 320 * Machine.MIB, Accelerator.TCG, false, List.of());
  }

  private static long runningQemus() {
    return ProcessHandle.current()
        .children()
        .filter(child -> child.info().command().orElse("").contains("qemu-system"))
        .count();
  }

  @Test
  void kvmThatNeverBootsGivesWayToTcg() throws IOException {
    List<String> notes = new ArrayList<>();
    Progress progress =
        new Progress() {
          @Override
          public void note(String message) {
            notes.add(message);
          }
        };
    Machine chosen = QemuGuests.tryKvm(pretend("exec sleep 60"), Accel.AUTO, TRIAL, progress);
    assertThat(chosen.kvm()).isFalse();
    assertThat(notes).singleElement().asString().contains("TCG");
  }

  @Test
  void kvmThatWasAskedForShowsTheCommandAndItsLastOutput() throws IOException {
    Machine machine = pretend("echo 'KVM: entry failed' >&2; exec sleep 60");
    assertThatThrownBy(() -> QemuGuests.tryKvm(machine, Accel.KVM, TRIAL, Progress.SILENT))
        .isInstanceOfSatisfying(
            OzzException.class, e -> assertThat(e.kind()).isEqualTo(OzzException.Kind.ENVIRONMENT))
        .hasMessageContainingAll("-accel kvm", "KVM: entry failed", "--accel tcg");
  }

  @Test
  void aQemuThatKeepsFailingStopsTheRunWithItsWords() throws IOException {
    Machine machine = pretend("printf 'out of \\033[31mmemory\\n' >&2; exit 1");
    try (Guest guest = new QemuGuest(machine, List.of())) {
      assertThatThrownBy(() -> guest.run(nap(0)))
          .isInstanceOf(OzzException.class)
          .hasMessageContainingAll("out of", "memory", "3 times")
          .hasMessageNotContaining("\033");
    }
  }

  @Test
  void aQemuThatIsEndedMidRunIsReplaced() {
    try (QemuGuest guest = (QemuGuest) Stage.guests(GuestOptions.Scheduler.QEMU).start()) {
      ProcessHandle qemu = ProcessHandle.of(guest.booted().pid()).orElseThrow();
      // SIGTERM, after which QEMU exits with 0, just as it does when the guest resets.
      CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS).execute(qemu::destroy);
      assertThat(guest.run(nap(1000)).survived()).isTrue();
      assertThat(qemu.onExit()).succeedsWithin(Duration.ofSeconds(30));
    }
  }

  @Test
  void aFloodedConsoleKeepsOnlyItsEndAndTheGuestGoesOn() {
    try (Guest guest = Stage.guests(GuestOptions.Scheduler.QEMU).start()) {
      Job megabyte = Job.sequential(new Executable(List.of(Stage.call("flood", 5000)), 0));

      assertThat(guest.run(megabyte).console())
          .contains("flooded")
          .hasSizeBetween(500_000, 512 << 10);
      assertThat(guest.run(nap(0)).survived()).isTrue();
    }
  }

  @Test
  @Tag("long")
  void aQemuThatHangsIsReplaced() throws Exception {
    try (QemuGuest guest = (QemuGuest) Stage.guests(GuestOptions.Scheduler.QEMU).start()) {
      ProcessHandle qemu = ProcessHandle.of(guest.booted().pid()).orElseThrow();
      new ProcessBuilder("sh", "-c", "kill -STOP " + qemu.pid()).start().waitFor();

      assertThat(guest.run(nap(0)).ending()).isEqualTo(JobResult.Ending.HUNG);
      assertThat(guest.run(nap(0)).survived()).isTrue();
      assertThat(qemu.isAlive()).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource
  void qemuRunsUnderSeccompWithNoNetworkOrSharedFolder(GuestOptions.Scheduler scheduler)
      throws IOException {
    try (QemuGuest guest = (QemuGuest) Stage.guests(scheduler).start()) {
      Path process = Path.of("/proc", Long.toString(guest.booted().pid()));

      assertThat(process.resolve("status")).content().contains("Seccomp:\t2", "NoNewPrivs:\t1");
      assertThat(Files.readString(process.resolve("cmdline")).split("\0"))
          .contains("-nodefaults", "-sandbox")
          .noneMatch(word -> word.matches("-(net|nic|drive|blockdev|fsdev|virtfs).*"));
    }
  }

  @Test
  void aHundredCrashesNeverMakeASecondQemuOrLeaveOne() {
    long others = runningQemus();
    try (Guest guest = Stage.guests(GuestOptions.Scheduler.QEMU).start()) {
      Job crash = SchedulerSuite.freeDuringSwitch(guest);
      for (int i = 0; i < 100; i++) {
        assertThat(guest.run(crash).ending()).isEqualTo(JobResult.Ending.CRASHED);
        assertThat(runningQemus()).isEqualTo(others + 1);
      }
    }
    assertThat(runningQemus()).isEqualTo(others);
  }

  @Test
  void aGuestThatGetsATenthOfTheCpuMakesNoFinding() throws Exception {
    try (QemuGuest guest = (QemuGuest) Stage.guests(GuestOptions.Scheduler.QEMU).start()) {
      long pid = guest.booted().pid();
      String throttle = "while kill -STOP %d; do sleep 0.18; kill -CONT %d; sleep 0.02; done";
      Process brake = new ProcessBuilder("sh", "-c", throttle.formatted(pid, pid)).start();
      try {
        Job busy = Stage.pair(Stage.call("count", 500_000), Stage.call("await"), Plan.inTurn(0));
        assertThat(guest.run(List.of(busy, nap(100), busy)))
            .hasSize(3)
            .allMatch(JobResult::survived);
      } finally {
        brake.destroyForcibly().waitFor();
      }
    }
  }

  private static Job nap(int millis) {
    return Stage.pair(Stage.call("nap", millis), Stage.call("peek"), Plan.inTurn(0));
  }
}
