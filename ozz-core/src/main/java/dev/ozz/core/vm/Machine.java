package dev.ozz.core.vm;

import dev.ozz.core.build.Kernel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The virtual machine, as QEMU's command line. It has no disk, no network device and no shared
 * folder.
 *
 * @param firmware the patched QEMU's; null for a stock QEMU, and so the guest scheduler
 * @param exact whether time is counted in instructions, so that every run repeats exactly
 */
record Machine(
    Path qemu,
    @Nullable Path firmware,
    Kernel kernel,
    long memoryBytes,
    Accelerator accelerator,
    boolean exact,
    List<String> extraArguments) {

  static final long MIB = 1 << 20;
  static final String MEMORY_ID = "ozz-ram";

  private static final List<String> KERNEL_ARGUMENTS =
      List.of(
          "earlyprintk=ttyS0,keep",
          "loglevel=7",
          // The runtime owns the serial port's interrupt.
          "8250.nr_uarts=0",
          // Every report stops the guest, so that it belongs to one job.
          "oops=panic",
          "panic_on_warn=1",
          "panic_on_taint=0x220",
          "hung_task_panic=1",
          "softlockup_panic=1",
          "sysctl.kernel.panic_on_rcu_stall=1",
          // An emulated CPU on a busy host fails the kernel's checks of its clocks.
          "tsc=reliable",
          "no_timer_check",
          "ozz_calibrate",
          "rcupdate.rcu_expedited=1",
          "no5lvl");

  boolean patched() {
    return firmware != null;
  }

  boolean kvm() {
    return accelerator == Accelerator.KVM;
  }

  Machine with(Accelerator other, boolean beExact) {
    return new Machine(qemu, firmware, kernel, memoryBytes, other, beExact, extraArguments);
  }

  /** As high as it can lie: QEMU puts the initramfs at the very top. */
  long channelBase() {
    try {
      long top = memoryBytes - Files.size(kernel.initramfs()) - MIB;
      return (top - Protocol.CHANNEL_BYTES) / (2 * MIB) * (2 * MIB);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> command(Path controlSocket) {
    List<String> command = new ArrayList<>(List.of(qemu.toString()));
    add(command, "-nodefaults", "-no-user-config", "-no-reboot", "-display", "none");
    add(command, "-M", "microvm,acpi=off,pic=on,pit=on,rtc=on,memory-backend=" + MEMORY_ID);
    add(command, "-m", memoryBytes / MIB + "M", "-smp", "2,sockets=2");
    add(
        command,
        "-object",
        "memory-backend-memfd,share=on,id=" + MEMORY_ID + ",size=" + memoryBytes);
    add(command, "-accel", accelerator.option());
    add(command, "-rtc", "clock=vm,base=2024-01-01T00:00:00");
    add(command, "-chardev", "stdio,id=console,signal=off", "-serial", "chardev:console");
    add(command, "-sandbox", "on,obsolete=deny,elevateprivileges=deny,spawn=deny");
    add(command, "-kernel", kernel.vmlinux().toString(), "-initrd", kernel.initramfs().toString());
    add(command, "-append", String.join(" ", kernelArguments()));
    if (firmware != null) {
      String socket = controlSocket.toString().replace(",", ",,");
      add(command, "-L", firmware.toString(), "-chardev", "socket,id=control,path=" + socket);
      add(
          command,
          "-device",
          "ozz-scheduler,control=control,channel-base=%d,channel-size=%d"
              .formatted(channelBase(), Protocol.CHANNEL_BYTES));
    }
    if (exact) {
      add(command, "-icount", "shift=0,sleep=off");
    }
    return command;
  }

  private List<String> kernelArguments() {
    List<String> arguments = new ArrayList<>(KERNEL_ARGUMENTS);
    arguments.add("memmap=0x%x$0x%x".formatted(Protocol.CHANNEL_BYTES, channelBase()));
    arguments.add("ozz_channel=0x%x".formatted(channelBase()));
    arguments.add("ozz_qemu=" + (patched() ? 1 : 0));
    arguments.addAll(extraArguments);
    return arguments;
  }

  private static void add(List<String> command, String... words) {
    command.addAll(List.of(words));
  }
}
