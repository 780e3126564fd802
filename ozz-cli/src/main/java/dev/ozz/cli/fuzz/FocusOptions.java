package dev.ozz.cli.fuzz;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.gate.Scope;
import dev.ozz.core.source.ChangedLines;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The part of the kernel that a campaign is about. */
final class FocusOptions {
  @Option(
      names = "--focus",
      paramLabel = "PATH",
      description = "Reorder only in this kernel file or folder. Repeatable.")
  private List<String> focus = new ArrayList<>();

  @Option(
      names = "--focus-patch",
      paramLabel = "PATCH",
      description = "Focus on the C files that a patch changes. The tree must hold it. Repeatable.")
  private List<String> patches = new ArrayList<>();

  /** The flags, as they apply to one source tree. */
  record Aim(List<String> paths, Map<String, List<ChangedLines>> changes) {
    List<Scope> scopes(Kernel kernel) {
      return changes.entrySet().stream()
          .map(patch -> Scope.of(patch.getKey(), patch.getValue(), kernel))
          .toList();
    }
  }

  Aim aimAt(KernelPlan plan) {
    List<String> paths = new ArrayList<>(focus);
    Map<String, List<ChangedLines>> changes = new LinkedHashMap<>();
    for (String patch : patches) {
      List<ChangedLines> inC =
          plan.changesOf(patch).stream()
              .filter(lines -> lines.file().matches(".*\\.[ch]"))
              .toList();
      if (inC.isEmpty()) {
        throw OzzException.badInput(
            patch + " changes no C file, so there is nothing to focus on. Use --focus instead.");
      }
      changes.put(patch, inC);
      inC.stream().map(ChangedLines::file).distinct().forEach(paths::add);
    }
    return new Aim(paths, changes);
  }
}
