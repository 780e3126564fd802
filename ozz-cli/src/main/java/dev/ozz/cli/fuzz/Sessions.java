package dev.ozz.cli.fuzz;

import dev.ozz.core.report.TextReport;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.target.Subject;
import dev.ozz.core.target.Target;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.workdir.FindingFolder;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;

/** What the commands of this package share in setting up and summing up. */
final class Sessions {
  private Sessions() {}

  static Subject subjectOf(Target target) {
    return Subject.of(target.kernel(), target.barriers().names(), target.guests());
  }

  static JobRunner runnerOn(Guest guest, Target target) {
    return new JobRunner(guest, target.kernel().sites(), () -> false);
  }

  /** To a millisecond. */
  static double seconds(Duration duration) {
    return duration.toMillis() / 1000.0;
  }

  static void printFindings(PrintWriter out, List<FindingFolder> folders) {
    for (FindingFolder folder : folders) {
      out.println(TextReport.outline(folder.readFinding(), folder.dir()));
    }
  }
}
