package dev.ozz.core.programs;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.Text;
import dev.ozz.core.probe.KernelProbe;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.Guests;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Syscall;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Fits a run's calls and seeds to the kernel, and tells the user what that took away. */
public record CallProbing(Progress progress, boolean verbose) {
  private static final String LIST_FILE = "calls-off.txt";
  private static final int MAX_NAMED = 10;

  public CallSelection narrow(CallSelection wanted, Guests guests, Workdir workdir) {
    progress.status("Probing the kernel");
    Map<Syscall, String> unsupported;
    try (Guest guest = guests.start()) {
      unsupported = KernelProbe.unsupported(wanted.calls(), guest);
    }
    CallSelection usable = OzzException.orBadInput(() -> wanted.without(unsupported));
    List<String> lines =
        usable.excluded().entrySet().stream()
            .map(off -> Text.line(off.getKey() + ": " + off.getValue()))
            .sorted()
            .toList();
    Path file = workdir.root().resolve(LIST_FILE);
    AtomicFiles.write(file, lines.stream().map(line -> line + "\n").collect(Collectors.joining()));
    if (!lines.isEmpty()) {
      progress.note(
          ("%d calls are off: the kernel lacks what %d need, and the others lack a resource or"
                  + " cannot run in ozz. %s says why for each.")
              .formatted(lines.size(), unsupported.size(), file));
    }
    if (verbose || lines.size() <= MAX_NAMED) {
      lines.forEach(line -> progress.note("  " + line));
    }
    return usable;
  }

  /** A corpus from a larger kernel is still worth what is left of its programs. */
  public List<Seed> trim(List<Seed> seeds, CallSelection usable) {
    List<Seed> kept = new ArrayList<>();
    int trimmed = 0;
    for (Seed seed : seeds) {
      Program program = seed.program();
      String why = usable.whyNotRunnable(program).orElse("");
      for (int i = program.size() - 1; i >= 0; i--) {
        if (!usable.contains(program.calls().get(i).syscall())) {
          program = program.without(i);
        }
      }
      if (!why.isEmpty() && ++trimmed <= MAX_NAMED) {
        String fate = program.size() == 0 ? "skipped " : "left calls out of ";
        progress.note(Text.line(fate + seed.name() + ": " + why));
      }
      if (program.size() > 0) {
        kept.add(new Seed(seed.name(), program));
      }
    }
    if (trimmed > 0) {
      progress.note(
          "Seeds: %d lost calls that are off on this kernel; %d of them lost all"
              .formatted(trimmed, seeds.size() - kept.size()));
    }
    return kept;
  }
}
