package dev.ozz.core.vm;

class GuestSchedulerTest extends SchedulerSuite {
  @Override
  Guest start() {
    return Stage.guests(GuestOptions.Scheduler.GUEST).start();
  }
}
