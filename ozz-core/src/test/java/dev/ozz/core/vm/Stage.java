package dev.ozz.core.vm;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The smoke kernel with the routines of stage.c, and pairs of them as programs. */
final class Stage {
  static final long SPINLOCK = 1;
  static final long MUTEX = 2;
  static final long PREPARED_WAIT = 3;
  static final long NO_MIGRATION = 4;

  static final Kernel KERNEL =
      new KernelBuilder(Cache.standard(), Progress.SILENT)
          .build(KernelSpec.smoke())
          .withModules(
              List.of(
                  Path.of(
                      System.getProperty("ozz.root"),
                      "ozz-core/src/test/resources/dev/ozz/core/vm/stage")));

  private Stage() {}

  static QemuGuests guests(GuestOptions.Scheduler scheduler) {
    GuestOptions options = new GuestOptions(scheduler, GuestOptions.Accel.TCG, 1, 0);
    return QemuGuests.open(KERNEL, List.of(), options, Cache.standard(), Progress.SILENT);
  }

  static ExecutableCall call(String routine, long... arguments) {
    long[] three = Arrays.copyOf(arguments, 3);
    return Calls.routine(routine, three[0], three[1], three[2]);
  }

  static Job pair(ExecutableCall first, ExecutableCall second, Plan plan) {
    Executable program = new Executable(List.of(call("reset"), first, second), 0);
    return Job.test(program, 1, 2, plan, Job.Option.PROFILE);
  }

  static Plan switching(Plan.Point... points) {
    return new Plan(0, List.of(points), List.of());
  }

  /** The marked accesses of one kind that a routine makes, alone, in stage.c itself. */
  static List<Event> accesses(Guest guest, ExecutableCall routine, Event.Kind kind) {
    Executable program = new Executable(List.of(call("reset"), routine), 0);
    return guest.run(Job.sequential(program, Job.Option.PROFILE)).calls().get(1).events().stream()
        .filter(event -> event.kind() == kind && event.order() == Event.Order.ONCE)
        .filter(
            event ->
                KERNEL
                    .sites()
                    .find(event.site())
                    .orElseThrow()
                    .frames()
                    .get(0)
                    .file()
                    .equals("stage.c"))
        .toList();
  }

  static List<Long> values(JobResult result) {
    return IntStream.of(1, 2).mapToObj(call -> result.calls().get(call).value()).toList();
  }
}
