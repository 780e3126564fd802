package dev.ozz.core.crash;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.vm.GuestOptions;
import dev.ozz.core.vm.QemuGuests;
import java.nio.file.Path;
import java.util.List;

/** Kernels with the routines of crashes.c. */
final class Crashing {
  static final Path MODULE = Fixture.RESOURCES.resolve("crashes");

  private Crashing() {}

  static Kernel kernel(String preset) {
    return new KernelBuilder(Cache.standard(), Progress.SILENT)
        .build(new KernelSpec(null, preset, List.of(), List.of(), List.of(), List.of(MODULE)));
  }

  static QemuGuests guests(Kernel kernel) {
    GuestOptions options = new GuestOptions(null, GuestOptions.Accel.TCG, 1, 0);
    return QemuGuests.open(kernel, List.of(), options, Cache.standard(), Progress.SILENT);
  }
}
