package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.base.Text;
import dev.ozz.core.cases.BugCase;
import dev.ozz.core.cases.CaseList;
import dev.ozz.core.cases.CaseRunner;
import dev.ozz.syzlang.program.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ozz cases}. */
@Command(
    name = "cases",
    description = "Run a list of known bugs, each with and without its fix, and print a table.",
    footer = "%nExits 1 if a case does not give the result that the list expects.")
public final class CasesCommand extends OzzCommand {
  private static final String AFTER_NAME = " %-11s %-11s %5s %4s  %-58s %s%n";

  @Mixin private KernelOptions kernel = new KernelOptions();
  @Mixin private WorkdirOption workdirOption = new WorkdirOption();
  @Mixin private ProgramOptions programs = new ProgramOptions();

  @Parameters(index = "0", paramLabel = "DIR", description = "A folder that holds a cases.json.")
  private Path folder = Path.of("");

  @Parameters(index = "1..*", paramLabel = "NAME", description = "The cases to run. Default: all.")
  private List<String> names = new ArrayList<>();

  /**
   * One row of the table.
   *
   * @param withFix the outcome of replaying the finding there, or {@code second-bug}
   * @param secondBug the missing barrier that the fixed kernel still has
   */
  private record Row(
      String name,
      String verdict,
      long tests,
      int hintRank,
      @Nullable FindingView finding,
      @Nullable String withFix,
      @Nullable FindingView secondBug,
      boolean asExpected,
      @Nullable String note) {
    boolean reproduced() {
      return finding != null && finding.barrier() != null;
    }
  }

  private record Summary(List<Row> cases, long reproduced, @Nullable Double medianTests) {}

  @Override
  public Integer call() {
    CaseList list = CaseList.read(folder);
    Map<BugCase, Program> chosen = new LinkedHashMap<>();
    for (BugCase one : list.named(names)) {
      chosen.put(one, programs.source().read(folder.resolve(one.program()), progress()));
    }
    CaseRunner runner =
        new CaseRunner(
            list,
            kernel.opener(cache(), progress()),
            kernel.spec(),
            kernel.barriers().names(),
            workdirOption.openWritable());
    List<Row> rows = new ArrayList<>();
    chosen.forEach(
        (one, program) -> {
          Row row = rowOf(one, runner.run(one, program));
          progress().note("%s: %s".formatted(Text.line(one.name()), row.verdict()));
          rows.add(row);
        });
    print(rows);
    return rows.stream().allMatch(Row::asExpected) ? ExitCode.OK : ExitCode.NO;
  }

  private static Row rowOf(BugCase one, CaseRunner.Result result) {
    FindingView finding = Optional.ofNullable(result.finding()).map(FindingView::of).orElse(null);
    return new Row(
        one.name(),
        finding == null ? "none" : finding.verdict(),
        result.search().tests(),
        result.search().hintRank(),
        finding,
        result.withFix(),
        Optional.ofNullable(result.secondBug()).map(FindingView::of).orElse(null),
        result.asExpected(),
        one.note());
  }

  private void print(List<Row> rows) {
    long[] tests = rows.stream().filter(Row::reproduced).mapToLong(Row::tests).sorted().toArray();
    Double median =
        tests.length == 0 ? null : (tests[tests.length / 2] + tests[(tests.length - 1) / 2]) / 2.0;
    if (json()) {
      printJson(new Summary(rows, tests.length, median));
      return;
    }
    int width = rows.stream().mapToInt(row -> Text.line(row.name()).length()).reduce(5, Math::max);
    String format = "%-" + width + "s" + AFTER_NAME;
    out().printf(format, "Case", "Verdict", "Kind", "Tests", "Rank", "Barrier", "With the fix");
    rows.forEach(row -> print(format, row));
    out().printf("%n%d of %d reproduce", tests.length, rows.size());
    out().println(median == null ? "" : "; the median is " + median + " tests to trigger");
    for (Row row : rows) {
      if (!row.asExpected()) {
        out().println(Text.line(row.name()) + " is not as the list expects.");
      } else if (!row.reproduced() && row.note() != null) {
        out().println(Text.line(row.name() + ": " + row.note()));
      }
    }
  }

  private void print(String format, Row row) {
    FindingView finding = row.finding();
    FindingView second = row.secondBug();
    out()
        .printf(
            format,
            Text.line(row.name()),
            row.verdict(),
            finding == null ? "" : Objects.toString(finding.kind(), ""),
            row.tests(),
            row.hintRank() == 0 ? "" : row.hintRank(),
            finding == null ? "" : Objects.toString(finding.barrier(), finding.title()),
            Objects.toString(row.withFix(), "")
                + (second == null
                    ? ""
                    : ": " + Objects.toString(second.barrier(), second.title())));
  }
}
