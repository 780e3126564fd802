package dev.ozz.core.vm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

/** The whole suite, on a guest that has crashed and been restored a thousand times. */
@Tag("long")
class ThousandCrashesTest extends SchedulerSuite {
  private static final long NOISE_KIB = 1024;

  @Override
  Guest start() {
    QemuGuest guest = (QemuGuest) Stage.guests(GuestOptions.Scheduler.QEMU).start();
    Job crash = freeDuringSwitch(guest);
    long qemu = guest.booted().pid();
    // The first crashes translate the code that reports them.
    crash(guest, crash, 20);
    long before = residentKib(qemu);
    crash(guest, crash, 1000);
    long after = residentKib(qemu);
    System.out.printf("QEMU's resident memory: %d KiB before, %d KiB after%n", before, after);
    assertThat(guest.booted().pid()).as("it never booted again").isEqualTo(qemu);
    assertThat(after).isLessThan(before + NOISE_KIB);
    return guest;
  }

  private static void crash(Guest guest, Job job, int times) {
    for (int i = 0; i < times; i++) {
      assertThat(guest.run(job).console()).contains("slab-use-after-free");
    }
  }

  private static long residentKib(long pid) {
    try {
      String pages = Files.readString(Path.of("/proc", Long.toString(pid), "statm")).split(" ")[1];
      return Long.parseLong(pages) * 4;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
