package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.bench.BenchReport;
import dev.ozz.core.bench.Benchmark;
import dev.ozz.core.programs.CallProbing;
import dev.ozz.core.programs.DescriptionSource;
import dev.ozz.core.programs.Seed;
import dev.ozz.core.programs.SeedLoader;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ozz bench}. */
@Command(
    name = "bench",
    description = "Measure ozz's speed on this machine, against a kernel without OEMU.",
    footer = "%nThe first run builds that second kernel. Leave the machine idle meanwhile.")
public final class BenchCommand extends OzzCommand {

  @Mixin private KernelOptions options = new KernelOptions();
  @Mixin private WorkdirOption workdirOption = new WorkdirOption();
  @Mixin private ProgramOptions programs = new ProgramOptions();

  @Option(names = "--quick", description = "Take fewer samples, of a shorter campaign.")
  private boolean quick;

  @Option(
      names = "--seeds",
      paramLabel = "PATH",
      description = "Time the tests of this corpus, not of a new campaign's. Repeatable.")
  private List<Path> seeds = new ArrayList<>();

  @Override
  public Integer call() {
    DescriptionSource descriptions = programs.source();
    CallSelection calls = descriptions.selectAll(options.spec());
    List<Program> given =
        SeedLoader.load("Seeds", seeds, calls, progress()).parsed().stream()
            .map(Seed::program)
            .toList();
    if (!seeds.isEmpty() && given.isEmpty()) {
      throw OzzException.badInput(
          "--seeds holds no program that can run. Name a campaign's corpus.");
    }
    Workdir workdir = workdirOption.openWritable();
    TargetOpener opener = options.opener(cache(), progress());
    Target target = opener.open(options.spec(), options.barriers());
    TriageQueue triage = new TriageQueue(target, workdir, TriageQueue.Options.DEFAULT, progress());
    CallProbing probing =
        descriptions.areMadeFor(options.spec()) ? null : new CallProbing(progress(), verbose());
    BenchReport report =
        new Benchmark(opener, target, triage, quick, seed()).run(calls, probing, given);
    if (json()) {
      Map<String, Object> figures = report.toJson();
      figures.put("findings", FindingView.of(triage.findings()));
      printJson(figures);
    } else {
      FindingView.print(out(), triage.findings());
      report.print(out());
    }
    return ExitCode.OK;
  }
}
