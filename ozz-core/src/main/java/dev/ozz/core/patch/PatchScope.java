package dev.ozz.core.patch;

import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.ChangedLines;
import dev.ozz.core.source.SourceFiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a patch changes, and so what a run must test before it may pass. */
public record PatchScope(
    String patch, Set<String> files, List<ChangedLine> lines, List<RemovedBarrier> removed) {
  /** {@code changes} holds the changed lines of each patch, by its name. */
  public static List<PatchScope> of(
      Map<String, List<ChangedLines>> changes, SourceFiles source, SiteTable sites) {
    if (changes.isEmpty()) {
      return List.of();
    }
    Primitives primitives = new Primitives(sites);
    List<PatchScope> scopes = new ArrayList<>();
    changes.forEach(
        (patch, all) -> {
          Map<String, FileChanges> files = new LinkedHashMap<>();
          for (ChangedLines change : all) {
            files
                .computeIfAbsent(
                    change.file(), file -> new FileChanges(file, source, sites, primitives))
                .add(change);
          }
          scopes.add(
              new PatchScope(
                  patch,
                  files.keySet(),
                  files.values().stream().flatMap(file -> file.lines().stream()).toList(),
                  files.values().stream().flatMap(file -> file.removed().stream()).toList()));
        });
    return scopes;
  }
}
