package dev.ozz.core.vm;

/** QEMU itself failed, or the guest never came up. This is never a finding. */
final class QemuFault extends Exception {
  private static final long serialVersionUID = 1L;

  QemuFault(String message) {
    super(message);
  }
}
