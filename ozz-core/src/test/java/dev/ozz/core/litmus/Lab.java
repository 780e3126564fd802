package dev.ozz.core.litmus;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.vm.GuestOptions;
import dev.ozz.core.vm.GuestOptions.Scheduler;
import dev.ozz.core.vm.QemuGuests;
import java.nio.file.Path;
import java.util.List;

/** The smoke kernel, and guests that have loaded a module. */
final class Lab {
  static final Path RESOURCES =
      Path.of(System.getProperty("ozz.root"), "ozz-core/src/test/resources/dev/ozz/core/litmus");
  static final Cache CACHE = Cache.standard();
  static final Kernel KERNEL = new KernelBuilder(CACHE, Progress.SILENT).build(KernelSpec.smoke());

  private Lab() {}

  static QemuGuests guests(Path module, Scheduler scheduler) {
    GuestOptions options = new GuestOptions(scheduler, GuestOptions.Accel.TCG, 1, 0);
    Kernel loaded = KERNEL.withModules(List.of(module));
    return QemuGuests.open(loaded, List.of(), options, CACHE, Progress.SILENT);
  }

  static List<LitmusResult> run(List<LitmusFile> files, Scheduler scheduler, String... arguments) {
    return run(files, LitmusSearch.EXHAUSTIVE, scheduler, arguments);
  }

  static List<LitmusResult> run(
      List<LitmusFile> files, LitmusSearch search, Scheduler scheduler, String... arguments) {
    return LitmusRunner.run(
        files,
        module -> guests(module, scheduler).withKernelArguments(List.of(arguments)),
        search,
        LitmusRunner.DEFAULT_MOST_RUNS,
        CACHE,
        Progress.SILENT);
  }

  static String name(LitmusResult result) {
    return result.file().path().getFileName().toString().replace(".litmus", "");
  }

  static List<String> violations(List<LitmusResult> results) {
    return results.stream()
        .filter(result -> result instanceof LitmusResult.Explored ran && ran.violates())
        .map(Lab::name)
        .toList();
  }
}
