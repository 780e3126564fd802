package dev.ozz.core.qemu;

/** The ways to run vCPUs. */
enum Mode {
  ONE_THREAD("-accel tcg,thread=single"),
  COUNTED("-accel tcg,thread=single -icount shift=0,sleep=off"),
  /** Takes the paths of the device that KVM takes. */
  THREAD_PER_CPU("-accel tcg,thread=multi");

  final String options;

  Mode(String options) {
    this.options = options;
  }
}
