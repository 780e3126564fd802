package dev.ozz.cli.report;

import dev.ozz.cli.common.Findings;
import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.workdir.FindingFolder;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

/** The SARIF and JUnit files that a run leaves for a CI system. */
public record ReportFiles(Path folder) {
  /** Replaces the last run's reports at once, so that a run that is killed cannot seem to pass. */
  public void begin() {
    try {
      fail("ozz did not finish this run.");
    } catch (UncheckedIOException e) {
      throw OzzException.badInput(
          "cannot write reports to " + folder + ". Name another folder with --reports.", e);
    }
  }

  public void fail(String why) {
    write(List.of(), RunOutcome.failed(why));
  }

  public void write(List<FindingFolder> found, RunOutcome outcome) {
    Findings findings = Findings.read(found, FindingFolder::read);
    AtomicFiles.write(
        folder.resolve("ozz.sarif"), SarifReport.of(findings, outcome).toPrettyString() + "\n");
    AtomicFiles.write(folder.resolve("ozz.xml"), JunitReport.render(findings, outcome));
  }
}
