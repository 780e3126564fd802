package dev.ozz.cli.report;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.Findings;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.cli.html.HtmlReport;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.report.TextReport;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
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

  @Option(
      names = "--format",
      paramLabel = "text|html|sarif|junit",
      description = "Plain text (the default), one HTML page, SARIF 2.1.0 or JUnit XML.")
  private Format format = Format.TEXT;

  private enum Format {
    TEXT,
    HTML,
    SARIF,
    JUNIT
  }

  private record Listing(List<FindingView> findings) {}

  @Override
  public Integer call() {
    if (json() && (format == Format.HTML || format == Format.JUNIT)) {
      throw OzzException.badInput(
          "--json and this --format both say what to print. Leave one of them out.");
    }
    Findings findings = name == null ? all() : one(find(name));
    switch (format) {
      case TEXT -> printPlain(findings.readable());
      case HTML -> out().print(HtmlReport.render(findings));
      case SARIF -> printJson(SarifReport.of(findings, RunOutcome.NOTHING_TO_ADD));
      case JUNIT -> out().print(JunitReport.render(findings, RunOutcome.NOTHING_TO_ADD));
    }
    out().flush();
    return ExitCode.OK;
  }

  private void printPlain(List<Findings.Entry> entries) {
    if (json()) {
      List<FindingView> views =
          FindingView.of(entries.stream().map(Findings.Entry::folder).toList());
      printJson(name == null ? new Listing(views) : views.get(0));
    } else if (name == null) {
      entries.forEach(one -> out().println(TextReport.summary(one.finding(), one.folder().dir())));
      out().printf("%d finding(s) in %s%n", entries.size(), workdirOption.open().root());
    } else {
      out().print(TextReport.full(entries.get(0).full(), entries.get(0).folder().dir()));
    }
  }

  private Findings all() {
    Workdir workdir = workdirOption.openExisting();
    Findings findings = Findings.read(workdir.findings(), FindingFolder::read);
    workdir
        .unjudged()
        .programs()
        .files()
        .forEach(
            file ->
                progress().note(Text.line("A failure has no verdict yet. Its program is " + file)));
    findings.problems().forEach(problem -> progress().note("warning: " + problem));
    return findings;
  }

  private static Findings one(FindingFolder folder) {
    return new Findings(List.of(new Findings.Entry(folder, folder.read())), List.of());
  }

  private FindingFolder find(String wanted) {
    Path dir = Path.of(wanted).toAbsolutePath().normalize();
    if (Files.isDirectory(dir)) {
      return new FindingFolder(dir);
    }
    Workdir workdir = workdirOption.openExisting();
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
}
