package dev.ozz.core.triage;

import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Names a finding by its verdict, its cause and the content of the kernel's changes. */
public record FindingIds(Target.Patches patches) {
  private static final int LENGTH = 12;

  public String of(Finding finding) {
    return of(finding, patches::idOf);
  }

  /**
   * The ids under which a baseline may list this finding. Stored ids may have been made from the
   * paths of the patches, so those count too.
   */
  public Set<String> allOf(Finding finding) {
    return Set.copyOf(List.of(finding.id(), of(finding), of(finding, UnaryOperator.identity())));
  }

  /** The id that the work directory already has for this finding, or else its own. */
  String storedOrOwn(Finding finding, Workdir workdir) {
    KernelRecipe kernel = finding.kernel();
    if ((kernel.apply().isEmpty() && kernel.revert().isEmpty())
        || workdir.finding(finding.id()).exists()) {
      return finding.id();
    }
    return workdir.findings().stream()
        .filter(folder -> holds(folder, finding))
        .map(folder -> String.valueOf(folder.dir().getFileName()))
        .findFirst()
        .orElse(finding.id());
  }

  private boolean holds(FindingFolder folder, Finding finding) {
    try {
      Finding stored = folder.readFinding();
      if (stored.verdict() != finding.verdict() || !stored.cause().equals(finding.cause())) {
        return false;
      }
      // A folder keeps copies of patch files. A commit's name may mean another commit by now.
      boolean copies =
          Stream.concat(stored.kernel().apply().stream(), stored.kernel().revert().stream())
              .allMatch(patch -> Files.exists(Path.of(patch)));
      return copies
          ? of(stored).equals(finding.id())
          : stored.id().equals(of(finding, UnaryOperator.identity()));
    } catch (OzzException unreadable) {
      return false;
    }
  }

  private static String of(Finding finding, UnaryOperator<String> patchName) {
    String changes =
        finding.kernel().changes().stream()
            .map(change -> change.withPatch(patchName).toString())
            .collect(Collectors.joining("\n"));
    return Hash.of(finding.verdict().toString(), finding.cause(), changes).substring(0, LENGTH);
  }
}
