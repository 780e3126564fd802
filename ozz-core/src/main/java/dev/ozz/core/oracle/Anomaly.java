package dev.ozz.core.oracle;

import dev.ozz.core.crash.Crash;
import dev.ozz.core.report.SilentBug;

/**
 * An outcome that no in-order schedule has given.
 *
 * @param onlyNumbers whether racy counters could explain it: the calls succeed as they do in order,
 *     and nothing is lost, torn or unwritten
 */
public record Anomaly(SilentBug bug, String callName, boolean onlyNumbers) {
  /** In the place of a kernel's report. */
  public Crash asReport() {
    String title = bug.symptom().noun() + " in " + callName;
    return new Crash(title, title, "", bug.describe(callName));
  }
}
