package dev.ozz.core.vm;

import org.jspecify.annotations.Nullable;

/**
 * How the user wants guests run.
 *
 * @param scheduler null for the patched QEMU where it can be built
 * @param vms 0 for one to a core, as far as memory allows
 * @param memoryBytes 0 for what the kernel needs
 */
public record GuestOptions(@Nullable Scheduler scheduler, Accel accel, int vms, long memoryBytes) {
  /** Who holds the interleaving points. */
  public enum Scheduler {
    QEMU,
    GUEST
  }

  /** What runs the guest's code. */
  public enum Accel {
    AUTO,
    TCG,
    KVM
  }

  public GuestOptions with(Accel other) {
    return new GuestOptions(scheduler, other, vms, memoryBytes);
  }
}
