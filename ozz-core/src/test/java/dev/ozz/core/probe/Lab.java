package dev.ozz.core.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Progress;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Calls;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.GuestOptions;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.core.vm.QemuGuests;
import dev.ozz.syzlang.program.Lowering;
import dev.ozz.syzlang.select.CallFilter;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.text.ParsedProgram;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Boots the presets, and holds programs to the results that their comments expect. */
final class Lab {
  static final Path FILES =
      Path.of(System.getProperty("ozz.root"), "ozz-core/src/test/resources/dev/ozz/core/probe");

  private static final Duration PATIENCE = Duration.ofMillis(300);
  private static final Map<Integer, String> ERRNOS =
      Map.of(
          1,
          "EPERM",
          2,
          "ENOENT",
          3,
          "ESRCH",
          8,
          "ENOEXEC",
          11,
          "EAGAIN",
          13,
          "EACCES",
          14,
          "EFAULT",
          22,
          "EINVAL",
          38,
          "ENOSYS",
          111,
          "ECONNREFUSED");

  private Lab() {}

  static Kernel kernel(String preset) {
    KernelSpec spec = new KernelSpec(null, preset, List.of(), List.of(), List.of(), List.of());
    return new KernelBuilder(Cache.standard(), Progress.SILENT).build(spec);
  }

  static Guest boot(Kernel kernel, GuestOptions.Scheduler scheduler) {
    GuestOptions options = new GuestOptions(scheduler, GuestOptions.Accel.TCG, 1, 0);
    return QemuGuests.open(kernel, List.of(), options, Cache.standard(), Progress.SILENT).start();
  }

  static Path syzkaller() {
    Path folder = Path.of(System.getProperty("ozz.shared", ""), "syzkaller");
    assumeTrue(Files.exists(folder), "set ozz.shared to a folder that has syzkaller");
    return folder;
  }

  static CallSelection usable(Descriptions descriptions, Guest guest) {
    CallSelection all =
        CallSelection.of(descriptions, new CallFilter(List.of(), List.of(), Calls.pseudoCalls()));
    return all.without(KernelProbe.unsupported(all.calls(), guest));
  }

  /**
   * By program, for those in this folder, under {@link #FILES} unless it is absolute, that have
   * any.
   */
  static Map<String, List<String>> surprisesIn(
      String folder, Descriptions descriptions, Guest guest) throws IOException {
    Map<String, List<String>> surprises = new TreeMap<>();
    for (Path file : filesIn(FILES.resolve(folder))) {
      surprises.put(file.getFileName().toString(), surprises(parse(file, descriptions), guest));
    }
    assertThat(surprises).isNotEmpty();
    surprises.values().removeIf(List::isEmpty);
    return surprises;
  }

  static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  static ParsedProgram parse(Path file, Descriptions descriptions) {
    return new ProgramParser(descriptions, ProgramParser.Mode.LENIENT).parse(file);
  }

  /** What did not go as the comments say. No comment means success. */
  static List<String> surprises(ParsedProgram parsed, Guest guest) {
    JobResult result =
        guest.run(Job.sequential(Lowering.lower(parsed.program())).waiting(PATIENCE));
    List<String> surprises = new ArrayList<>(parsed.repairs());
    if (!result.survived()) {
      surprises.add(result.ending() + ": " + result.console());
    }
    for (int i = 0; i < result.calls().size(); i++) {
      String expected = parsed.comments().get(i).strip();
      String actual = outcome(result.calls().get(i));
      if (!expected.equals(actual) && !(expected.isEmpty() && result.calls().get(i).succeeded())) {
        String name = parsed.program().calls().get(i).syscall().name();
        surprises.add("%d %s: '%s', not '%s'".formatted(i, name, actual, expected));
      }
    }
    return surprises;
  }

  private static String outcome(CallResult call) {
    if (call.errno() != 0) {
      return ERRNOS.getOrDefault(call.errno(), "errno " + call.errno());
    }
    return switch (call.status()) {
      case NOT_RUN -> "unexecuted";
      case UNFINISHED -> "unfinished";
      case BLOCKED -> "blocked";
      case FINISHED -> "";
    };
  }
}
