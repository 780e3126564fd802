package dev.ozz.core.vm;

class QemuSchedulerTest extends SchedulerSuite {
  @Override
  Guest start() {
    return Stage.guests(GuestOptions.Scheduler.QEMU).start();
  }
}
