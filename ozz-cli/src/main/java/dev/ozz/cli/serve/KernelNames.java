package dev.ozz.cli.serve;

import dev.ozz.core.journal.RunLog;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Numbers the kernels of a work directory in the order in which they were first run. */
final class KernelNames {
  private final List<List<Object>> kernels;

  KernelNames(List<RunLog> logs) {
    kernels =
        logs.stream()
            .sorted(Comparator.comparingLong(RunLog::started))
            .map(log -> log.setup().kernel())
            .distinct()
            .toList();
  }

  List<String> all() {
    return IntStream.range(0, kernels.size()).mapToObj(KernelNames::name).toList();
  }

  String of(RunLog log) {
    return name(kernels.indexOf(log.setup().kernel()));
  }

  private static String name(int index) {
    return "kernel " + (index + 1);
  }
}
