package dev.ozz.core.vm;

/** Starts guests of one kernel, all with the same scheduler and dropped barriers. */
public interface Guests {
  Guest start();

  /** Starts a guest whose every run repeats exactly, if the scheduler can; it is slower. */
  Guest startExact();

  /** How many may run at once. */
  int limit();

  /** {@code qemu} or {@code guest}. */
  String scheduler();

  /** {@code tcg} or {@code kvm}. */
  String accel();
}
