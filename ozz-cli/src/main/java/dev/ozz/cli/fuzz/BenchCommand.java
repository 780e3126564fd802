package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.bench.BenchReport;
import dev.ozz.core.bench.Benchmark;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.cases.CaseList;
import dev.ozz.core.programs.CallProbing;
import dev.ozz.core.programs.DescriptionSource;
import dev.ozz.core.programs.Seed;
import dev.ozz.core.programs.SeedLoader;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ozz bench}. */
@Command(
    name = "bench",
    description = "Measure ozz's speed on this machine, against a kernel without OEMU.",
    footer = "%nThe first run builds that second kernel. Leave the machine idle meanwhile.")
public final class BenchCommand extends OzzCommand {
  private static final Duration LEAST_TIME = Duration.ofSeconds(10);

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

  @Option(
      names = "--cases",
      paramLabel = "DIR",
      description = "Run only the campaign, with all the bugs of DIR/cases.json in the kernel.")
  private @Nullable Path casesFolder;

  @Option(
      names = "--time",
      paramLabel = "D",
      description = "The campaign's time. Default: 3m, or 45s with --quick.")
  private @Nullable Duration time;

  @Override
  public Integer call() {
    Duration length = Objects.requireNonNullElse(time, Duration.ofSeconds(quick ? 45 : 180));
    if (length.compareTo(LEAST_TIME) < 0) {
      throw OzzException.badInput(
          "--time is too short to measure anything. Give at least %ds."
              .formatted(LEAST_TIME.toSeconds()));
    }
    CaseList cases = casesFolder == null ? null : CaseList.read(casesFolder);
    KernelSpec spec = cases == null ? options.spec() : cases.kernelWithAll(options.spec());
    List<String> drops = new ArrayList<>(options.barriers().names());
    drops.addAll(cases == null ? List.of() : cases.dropsOfAll());
    DescriptionSource descriptions = programs.source();
    CallSelection calls = descriptions.selectAll(spec);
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
    Target target = opener.open(spec, DroppedBarriers.parse(drops));
    TriageQueue triage =
        new TriageQueue(
            target,
            workdir,
            cases == null
                ? TriageQueue.Options.DEFAULT
                : TriageQueue.Options.DEFAULT.withoutBlame(),
            progress());
    CallProbing probing =
        descriptions.areMadeFor(spec) ? null : new CallProbing(progress(), verbose());
    Benchmark benchmark = new Benchmark(opener, target, triage, quick, seed());
    BenchReport report =
        cases == null
            ? benchmark.run(calls, probing, length, given)
            : benchmark.run(calls, probing, length, cases);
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
