package dev.ozz.core.gate;

import dev.ozz.core.build.Kernel;
import dev.ozz.core.fuzz.FocusFunction;
import dev.ozz.core.fuzz.Reach;
import dev.ozz.core.source.ChangedLines;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a patch changes, and so what a run must test before it may pass.
 *
 * <p>A changed function need only have run. In correct code, often no reordering can take effect.
 */
public record Scope(String patch, Set<String> files, List<ChangedFunction> functions) {
  public static Scope of(String patch, List<ChangedLines> changes, Kernel kernel) {
    return new Scope(
        patch,
        changes.stream().map(ChangedLines::file).collect(Collectors.toSet()),
        ChangedFunction.among(changes, kernel, kernel.sites()));
  }

  /** Each way in which a run that got this far has left the patch untested. */
  List<String> gaps(List<FocusFunction> reach) {
    List<String> gaps = new ArrayList<>();
    if (reach.stream()
        .noneMatch(one -> one.reach() == Reach.REORDERED && files.contains(one.file()))) {
      gaps.add(
          "Nothing was reordered in the files of %s, so it was not tested. %s"
              .formatted(patch, Gate.ADVICE));
    }
    for (ChangedFunction changed : functions) {
      if (changed.name().isEmpty()) {
        gaps.add(
            ("%s changes the function at %s:%d, which was not tested: this kernel has no memory"
                    + " access there. Turn it on with --config, or gate on its file with --focus.")
                .formatted(patch, changed.file(), changed.line()));
      } else if (reach.stream().noneMatch(one -> ran(changed, one))) {
        gaps.add(
            "%s changes %s() in %s, which no call ran, so it was not tested. %s"
                .formatted(patch, changed.name().get(), changed.file(), Gate.ADVICE));
      }
    }
    return gaps;
  }

  private static boolean ran(ChangedFunction changed, FocusFunction seen) {
    return seen.file().equals(changed.file())
        && changed.name().filter(seen.function()::equals).isPresent()
        && (seen.reach() == Reach.REACHED || seen.reach() == Reach.REORDERED);
  }
}
