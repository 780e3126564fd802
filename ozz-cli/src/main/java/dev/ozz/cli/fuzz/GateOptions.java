package dev.ozz.cli.fuzz;

import dev.ozz.cli.report.ReportFiles;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.gate.Baseline;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that make a campaign a CI job. */
final class GateOptions {
  @Option(
      names = "--fail-on-finding",
      description =
          "Exit 1 on a reordering finding, or if the focus or a changed line was not tested.")
  private boolean gated;

  @Option(
      names = "--baseline",
      paramLabel = "FILE",
      description = "Findings that do not fail the run: a FILE:FUNCTION or an id on each line.")
  private @Nullable Path baseline;

  @Option(
      names = "--reports",
      paramLabel = "DIR",
      description = "Leave this run's results there, as ozz.sarif and ozz.xml (JUnit).")
  private @Nullable Path reports;

  boolean gated() {
    return gated;
  }

  Baseline readBaseline(boolean stopsOnFinding) {
    if (baseline == null) {
      return Baseline.EMPTY;
    }
    if (!gated) {
      throw OzzException.badInput("--baseline has no effect alone. Add --fail-on-finding.");
    }
    if (stopsOnFinding) {
      throw OzzException.badInput(
          "a finding of the --baseline would stop this run early, and let it pass."
              + " Leave out --stop-on-finding or --demo.");
    }
    return Baseline.read(baseline);
  }

  Optional<ReportFiles> reports() {
    return Optional.ofNullable(reports).map(ReportFiles::new);
  }
}
