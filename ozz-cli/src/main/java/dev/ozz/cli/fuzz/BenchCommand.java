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
import java.util.function.Function;
import java.util.stream.Stream;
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
    return casesFolder == null ? measureParts(length) : measureCases(casesFolder, length);
  }

  private int measureParts(Duration length) {
    KernelSpec spec = options.spec();
    CallSelection calls = programs.source().selectAll(spec);
    List<Program> given =
        SeedLoader.load("Seeds", seeds, calls, progress()).parsed().stream()
            .map(Seed::program)
            .toList();
    if (!seeds.isEmpty() && given.isEmpty()) {
      throw OzzException.badInput(
          "--seeds holds no program that can run. Name a campaign's corpus.");
    }
    return measure(
        spec,
        List.of(),
        TriageQueue.Options.DEFAULT,
        benchmark -> benchmark.run(calls, probingOf(spec), length, given));
  }

  private int measureCases(Path folder, Duration length) {
    if (!seeds.isEmpty()) {
      throw OzzException.badInput(
          "--cases measures a campaign from an empty corpus. Leave out --seeds.");
    }
    CaseList cases = CaseList.read(folder);
    KernelSpec spec = cases.kernelWithAll(options.spec());
    CallSelection calls = programs.source().selectAll(spec);
    return measure(
        spec,
        cases.dropsOfAll(),
        TriageQueue.Options.DEFAULT.withoutBlame(),
        benchmark -> benchmark.run(calls, probingOf(spec), length, cases));
  }

  private @Nullable CallProbing probingOf(KernelSpec spec) {
    return programs.source().areMadeFor(spec) ? null : new CallProbing(progress(), verbose());
  }

  private int measure(
      KernelSpec spec,
      List<String> moreDrops,
      TriageQueue.Options judging,
      Function<Benchmark, BenchReport> run) {
    List<String> drops =
        Stream.concat(options.barriers().names().stream(), moreDrops.stream()).toList();
    Workdir workdir = workdirOption.openWritable();
    TargetOpener opener = options.opener(cache(), progress());
    Target target = opener.open(spec, DroppedBarriers.parse(drops));
    TriageQueue triage = new TriageQueue(target, workdir, judging, progress());
    BenchReport report = run.apply(new Benchmark(opener, target, triage, quick, seed()));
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
