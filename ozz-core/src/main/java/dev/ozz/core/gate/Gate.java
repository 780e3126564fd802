package dev.ozz.core.gate;

import dev.ozz.core.fuzz.FocusFunction;
import dev.ozz.core.fuzz.Reach;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.MissingBarrier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Whether a run passes {@code --fail-on-finding}.
 *
 * @param barriers the missing barriers that the baseline lacks, each as it would list them
 * @param untested why the run has shown too little to pass
 * @param baselined the ids of the findings that the baseline lists
 */
public record Gate(
    boolean passed, List<String> barriers, List<String> untested, List<String> baselined) {
  static final String ADVICE = "Allow more --time, or give --seeds that reach it.";

  /**
   * Judges a run that has ended.
   *
   * @param reach empty if the run had no focus
   * @param unjudged the programs of crashes that got no verdict
   */
  public static Gate judge(
      List<Finding> findings,
      Baseline baseline,
      List<Scope> patches,
      List<FocusFunction> reach,
      List<Path> unjudged) {
    List<String> barriers = new ArrayList<>();
    List<String> baselined = new ArrayList<>();
    for (Finding finding : findings) {
      MissingBarrier missing = finding.reordering();
      if (baseline.lists(finding)) {
        baselined.add(finding.id());
      } else if (missing != null) {
        barriers.add(Baseline.entryFor(missing));
      }
    }
    List<String> untested = new ArrayList<>();
    patches.forEach(patch -> untested.addAll(patch.gaps(reach)));
    if (patches.isEmpty()
        && !reach.isEmpty()
        && reach.stream().noneMatch(one -> one.reach() == Reach.REORDERED)) {
      untested.add("Nothing in the focus was reordered, so it was not tested. " + ADVICE);
    }
    for (Path program : unjudged) {
      untested.add(
          "A crash got no verdict, and may be a missing barrier. Run `ozz reproduce` on "
              + program);
    }
    return new Gate(barriers.isEmpty() && untested.isEmpty(), barriers, untested, baselined);
  }

  /** For the end of the log. */
  public List<String> explain() {
    List<String> lines = new ArrayList<>();
    baselined.forEach(id -> lines.add("Finding " + id + " is in the baseline."));
    barriers.forEach(place -> lines.add("FAILED: a barrier is missing in " + place));
    untested.forEach(why -> lines.add("FAILED: " + why));
    if (passed) {
      lines.add("PASSED: no new missing barrier was found.");
    }
    return lines;
  }
}
