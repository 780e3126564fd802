package dev.ozz.cli.report;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.report.TextReport;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ozz report}. */
@Command(name = "report", description = "List the findings, or show one in full.")
public final class ReportCommand extends OzzCommand {
  @Mixin private WorkdirOption workdirOption = new WorkdirOption();

  @Parameters(
      arity = "0..1",
      paramLabel = "FINDING",
      description = "A finding's folder, or its id or the start of it.")
  private @Nullable String name;

  private record Listing(List<FindingView> findings) {}

  @Override
  public Integer call() {
    if (name == null) {
      list();
    } else if (json()) {
      printJson(FindingView.of(find(name)));
    } else {
      FindingFolder folder = find(name);
      out().print(TextReport.full(folder.read(), folder.dir()));
    }
    out().flush();
    return ExitCode.OK;
  }

  private void list() {
    Workdir workdir = existingWorkdir();
    List<FindingFolder> readable = workdir.findings().stream().filter(this::isReadable).toList();
    if (json()) {
      printJson(new Listing(FindingView.of(readable)));
      return;
    }
    readable.forEach(one -> out().println(TextReport.summary(one.readFinding(), one.dir())));
    out().printf("%d finding(s) in %s%n", readable.size(), workdir.root());
  }

  /** One damaged finding must not hide the others. */
  private boolean isReadable(FindingFolder folder) {
    try {
      folder.readFinding();
      return true;
    } catch (OzzException e) {
      progress().note("warning: " + e.getMessage());
      return false;
    }
  }

  private FindingFolder find(String wanted) {
    Path dir = Path.of(wanted).toAbsolutePath().normalize();
    if (Files.isDirectory(dir)) {
      return new FindingFolder(dir);
    }
    Workdir workdir = existingWorkdir();
    List<FindingFolder> matches =
        workdir.findings().stream()
            .filter(one -> one.dir().getFileName().toString().startsWith(wanted))
            .toList();
    if (matches.size() != 1) {
      throw OzzException.badInput(
          "%d findings in %s have an id that starts with '%s'. `ozz report` lists them."
              .formatted(matches.size(), workdir.root(), wanted));
    }
    return matches.get(0);
  }

  private Workdir existingWorkdir() {
    Workdir workdir = workdirOption.open();
    if (!workdir.exists()) {
      throw OzzException.badInput(
          workdir.root() + " is not a work directory. Name the one of your run with --workdir.");
    }
    return workdir;
  }
}
