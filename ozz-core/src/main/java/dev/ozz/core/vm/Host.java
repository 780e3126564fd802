package dev.ozz.core.vm;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What this machine can give to guests. The JVM's figures already respect cgroup limits. */
final class Host {
  private static final Pattern VIRTUALISATION = Pattern.compile("(?m)^flags.* (vmx|svm)\\b");

  /** Kept for ozz itself. */
  private static final long RESERVED_BYTES = 1024 * Machine.MIB;

  /** QEMU's own memory, which is mostly translated code. */
  private static final long QEMU_BYTES = 256 * Machine.MIB;

  private Host() {}

  /** /dev/kvm can open and still never boot a guest, so only a trial is proof. */
  static boolean offersKvm() {
    try {
      return VIRTUALISATION.matcher(Files.readString(Path.of("/proc/cpuinfo"))).find()
          && Files.isWritable(Path.of("/dev/kvm"));
    } catch (IOException e) {
      return false;
    }
  }

  /** Changes with the machine, its processor and its kernel. A cache may be shared or moved. */
  static String identity() {
    try (Stream<String> processor = Files.lines(Path.of("/proc/cpuinfo"))) {
      return Stream.concat(
              Stream.of(
                  Files.readString(Path.of("/proc/version")),
                  Files.readString(Path.of("/proc/sys/kernel/hostname"))),
              processor.filter(line -> line.matches("(model name|flags)\\s*:.*")).distinct())
          .collect(Collectors.joining());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static int guestsThatFit(long memoryBytes) {
    // A snapshot is a second copy of the guest's memory.
    long fit = (totalBytes() - RESERVED_BYTES) / (2 * memoryBytes + QEMU_BYTES);
    return (int) Math.max(1, Math.min(fit, Runtime.getRuntime().availableProcessors()));
  }

  /** More guests than this would not fit even if their snapshots took no room. */
  static int mostGuests(long memoryBytes, long hostBytes) {
    return (int) Math.max(1, (hostBytes - RESERVED_BYTES) / (memoryBytes + QEMU_BYTES));
  }

  static long totalBytes() {
    return ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
        .getTotalMemorySize();
  }
}
