package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.base.Text;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.cases.BugCase;
import dev.ozz.core.cases.CaseList;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.reproduce.Replay;
import dev.ozz.core.reproduce.Reproduction;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.ProgramSearch;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.target.Target;
import dev.ozz.core.triage.Triage;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
  private static final String ROW = "%-5s %-11s %-11s %5s %4s  %-58s %s%n";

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
      chosen.put(one, programs.read(folder.resolve(one.program()), progress()));
    }
    Workdir workdir = workdirOption.open();
    List<Row> rows = new ArrayList<>();
    chosen.forEach(
        (one, program) -> {
          Row row = run(list, one, program, workdir);
          progress().note("%s: %s".formatted(Text.line(one.name()), row.verdict()));
          rows.add(row);
        });
    print(rows);
    return rows.stream().allMatch(Row::asExpected) ? ExitCode.OK : ExitCode.NO;
  }

  private Row run(CaseList list, BugCase one, Program program, Workdir workdir) {
    Reproduction found = search(open(list, one, one.bug()), one, program, workdir);
    FindingFolder best = best(found);
    MissingBarrier missing = best == null ? null : best.readFinding().reordering();
    String withFix = null;
    FindingFolder second = null;
    if (best != null && missing != null) {
      Target fixed = open(list, one, one.fix());
      Reproduction.Outcome outcome = replay(best, fixed);
      second =
          outcome == Reproduction.Outcome.REPRODUCED
              ? best(search(fixed, one, program, workdir))
              : null;
      MissingBarrier other = second == null ? null : second.readFinding().reordering();
      boolean isAnother =
          other != null && !other.barrier().function().equals(missing.barrier().function());
      withFix = isAnother ? "second-bug" : outcome.toString();
    }
    boolean fixHolds = withFix == null || Set.of("not-reproduced", "second-bug").contains(withFix);
    return new Row(
        one.name(),
        best == null ? "none" : best.readFinding().verdict().toString(),
        found.tests(),
        found.hintRank(),
        best == null ? null : FindingView.of(best),
        withFix,
        second == null ? null : FindingView.of(second),
        one.agreesWith(missing) && fixHolds,
        one.note());
  }

  /** A search ends at its first missing barrier. */
  private static @Nullable FindingFolder best(Reproduction result) {
    List<FindingFolder> findings = result.findings();
    return findings.isEmpty() ? null : findings.get(findings.size() - 1);
  }

  private Target open(CaseList list, BugCase one, BugCase.@Nullable Changes given) {
    BugCase.Changes changes = Objects.requireNonNullElse(given, BugCase.Changes.NONE);
    List<String> drops = new ArrayList<>(kernel.barriers().names());
    drops.addAll(changes.dropBarrier());
    KernelPlan plan =
        new KernelBuilder(cache(), progress()).plan(list.kernel(kernel.spec(), one, changes));
    return kernel.open(plan, DroppedBarriers.parse(drops), cache(), progress());
  }

  private Reproduction search(Target target, BugCase one, Program program, Workdir workdir) {
    Triage triage = new Triage(Sessions.subjectOf(target), Triage.DEFAULT_RUNS);
    try (JobRunner runner = Sessions.runnerOn(target.guests().start(), target)) {
      return new ProgramSearch(program, runner, triage, workdir, progress(), one.silentBugs())
          .run();
    }
  }

  private static Reproduction.Outcome replay(FindingFolder finding, Target target) {
    try (JobRunner runner = Sessions.runnerOn(target.guests().start(), target)) {
      return new Replay(finding, runner, target.kernel().sites())
          .run(Triage.DEFAULT_RUNS)
          .outcome();
    }
  }

  private void print(List<Row> rows) {
    long[] tests = rows.stream().filter(Row::reproduced).mapToLong(Row::tests).sorted().toArray();
    Double median =
        tests.length == 0 ? null : (tests[tests.length / 2] + tests[(tests.length - 1) / 2]) / 2.0;
    if (json()) {
      printJson(new Summary(rows, tests.length, median));
      return;
    }
    out().printf(ROW, "Case", "Verdict", "Kind", "Tests", "Rank", "Barrier", "With the fix");
    rows.forEach(this::print);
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

  private void print(Row row) {
    FindingView finding = row.finding();
    FindingView second = row.secondBug();
    out()
        .printf(
            ROW,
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
