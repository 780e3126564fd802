package dev.ozz.core.vm;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.Tools;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.qemu.PatchedQemu;
import dev.ozz.core.qemu.QemuBuilder;
import dev.ozz.core.vm.GuestOptions.Accel;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the QEMU, the scheduler and the accelerator, and starts guests with them. */
public final class QemuGuests implements Guests {
  private static final String STOCK_QEMU = "qemu-system-x86_64";
  private static final long LEAST_MEMORY = 256 * Machine.MIB;
  private static final long MOST_MEMORY = 3072 * Machine.MIB;
  private static final long SMOKE_MEMORY = 320 * Machine.MIB;
  private static final long FULL_MEMORY = 1024 * Machine.MIB;
  private static final Duration KVM_TRIAL = Duration.ofSeconds(15);

  private final Machine machine;
  private final List<BarrierOverride> dropped;
  private final int limit;

  private QemuGuests(Machine machine, List<BarrierOverride> dropped, int limit) {
    this.machine = machine;
    this.dropped = List.copyOf(dropped);
    this.limit = limit;
  }

  /** Refuses what is sure to fail, so that nobody waits for a kernel first. */
  public static void preflight(GuestOptions options, String preset) {
    long memory = options.memoryBytes();
    if (memory != 0 && (memory < LEAST_MEMORY || memory > MOST_MEMORY)) {
      throw OzzException.badInput("a guest needs from 256M to 3G of memory; change --mem");
    }
    int most = mostGuests(options, preset);
    if (options.vms() > most) {
      throw OzzException.environment(
          "%d guests of %d MiB do not fit in this machine's %d MiB. Give --vms %d or fewer, or a smaller --mem."
              .formatted(
                  options.vms(),
                  memoryOf(options, preset) / Machine.MIB,
                  Host.totalBytes() / Machine.MIB,
                  most));
    }
    Tools.require("setpriv");
    Tools.require("setsid");
    if (options.scheduler() == Scheduler.GUEST) {
      Tools.require(STOCK_QEMU);
    }
  }

  /** How many such guests this machine's memory can hold at the most. */
  public static int mostGuests(GuestOptions options, String preset) {
    return Host.mostGuests(memoryOf(options, preset), Host.totalBytes());
  }

  private static long memoryOf(GuestOptions options, String preset) {
    long usual = preset.equals(KernelSpec.DEFAULT_PRESET) ? SMOKE_MEMORY : FULL_MEMORY;
    return options.memoryBytes() == 0 ? usual : options.memoryBytes() / Machine.MIB * Machine.MIB;
  }

  /** Builds the patched QEMU if it is wanted and not cached. */
  public static QemuGuests open(
      Kernel kernel,
      List<BarrierOverride> dropped,
      GuestOptions options,
      Cache cache,
      Progress progress) {
    preflight(options, kernel.spec().preset());
    PatchedQemu patched = patchedQemu(options.scheduler(), cache, progress);
    Path qemu = patched == null ? Tools.require(STOCK_QEMU) : patched.binary();
    long memory = memoryOf(options, kernel.spec().preset());
    Machine emulated =
        new Machine(
            qemu,
            patched == null ? null : patched.firmware(),
            kernel,
            memory,
            Accelerator.TCG,
            false,
            List.of());
    return new QemuGuests(
        accelerate(emulated, options.accel(), progress),
        dropped,
        options.vms() == 0 ? Host.guestsThatFit(memory) : options.vms());
  }

  private static @Nullable PatchedQemu patchedQemu(
      @Nullable Scheduler wanted, Cache cache, Progress progress) {
    if (wanted == Scheduler.GUEST) {
      return null;
    }
    try {
      return new QemuBuilder(cache, progress).build();
    } catch (OzzException e) {
      if (wanted != null || e.kind() != OzzException.Kind.ENVIRONMENT) {
        throw e;
      }
      progress.note(e.getMessage() + "\nGoing on with --scheduler guest, which is slower.");
      return null;
    }
  }

  public static boolean mayChooseKvm(GuestOptions options) {
    return options.accel() == Accel.AUTO && Host.offersKvm();
  }

  private static Machine accelerate(Machine emulated, Accel wanted, Progress progress) {
    if (wanted == Accel.TCG) {
      return emulated;
    }
    if (wanted == Accel.AUTO && !Host.offersKvm()) {
      progress.note("KVM is not available, so guests run under TCG");
      return emulated;
    }
    return tryKvm(emulated, wanted, KVM_TRIAL, progress);
  }

  static Machine tryKvm(Machine emulated, Accel wanted, Duration trial, Progress progress) {
    Machine accelerated = emulated.with(Accelerator.KVM, false);
    try {
      BootedMachine.boot(accelerated, trial).close();
      return accelerated;
    } catch (QemuFault | IOException e) {
      if (wanted == Accel.KVM) {
        throw OzzException.environment(
            "KVM does not work here: " + e.getMessage() + "\nUse --accel tcg.", e);
      }
      progress.note("KVM is offered but boots no guest, so guests run under TCG");
      return emulated;
    } catch (InterruptedException e) {
      throw OzzException.interrupted(e);
    }
  }

  /** The same guests, booted with more on the kernel's command line. */
  public QemuGuests withKernelArguments(List<String> arguments) {
    Machine changed =
        new Machine(
            machine.qemu(),
            machine.firmware(),
            machine.kernel(),
            machine.memoryBytes(),
            machine.accelerator(),
            machine.exact(),
            List.copyOf(arguments));
    return new QemuGuests(changed, dropped, limit);
  }

  /** The same guests under another accelerator, which is not tried first. */
  public QemuGuests under(Accelerator accelerator) {
    return new QemuGuests(machine.with(accelerator, false), dropped, limit);
  }

  /** Names this host and this QEMU, for what is known of how they run guests. */
  public String hostIdentity() {
    return Hash.of(Host.identity(), machine.qemu().toString());
  }

  /** The guest boots when it is first used. */
  @Override
  public Guest start() {
    return new QemuGuest(machine, dropped);
  }

  @Override
  public Guest startExact() {
    // Only TCG counts instructions, and only a snapshot hides when the host's jobs arrived.
    return new QemuGuest(
        machine.patched() ? machine.with(Accelerator.TCG, true) : machine, dropped);
  }

  @Override
  public int limit() {
    return limit;
  }

  @Override
  public String scheduler() {
    return machine.patched() ? "qemu" : "guest";
  }

  @Override
  public String accel() {
    return machine.kvm() ? "kvm" : "tcg";
  }
}
