package dev.ozz.core.vm;

/** What runs a guest's code, as QEMU's {@code -accel} names it. */
public enum Accelerator {
  /** One thread of a test runs at a time, so a second host thread would only spin. */
  TCG("tcg,thread=single,tb-size=256"),
  /** Takes the paths of the scheduler device that KVM takes, on a host without KVM. */
  THREADED_TCG("tcg,thread=multi,tb-size=256"),
  KVM("kvm");

  private final String option;

  Accelerator(String option) {
    this.option = option;
  }

  String option() {
    return option;
  }
}
