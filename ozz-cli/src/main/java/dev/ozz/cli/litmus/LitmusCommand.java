package dev.ozz.cli.litmus;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.litmus.LitmusFile;
import dev.ozz.core.litmus.LitmusResult;
import dev.ozz.core.litmus.LitmusRunner;
import dev.ozz.core.litmus.LitmusSearch;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.vm.Guests;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ozz litmus}. */
@Command(
    name = "litmus",
    description = {
      "Run C litmus tests under the emulator, and list the outcomes seen.",
      "Exits 1 if an outcome marked Never, and not DATARACE, was seen."
    })
public final class LitmusCommand extends OzzCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "PATH",
      description = "A litmus test, or a folder to search for .litmus files.")
  private List<Path> paths;

  @Option(
      names = "--max-runs",
      paramLabel = "N",
      description = "Cut the search of one test after N runs. Default: ${DEFAULT-VALUE}.")
  private int mostRuns = LitmusRunner.DEFAULT_MOST_RUNS;

  @Option(
      names = "--search",
      paramLabel = "HOW",
      description =
          "exhaustive: every plan that could matter. hints: only what a campaign would try. Default: exhaustive.")
  private LitmusSearch search = LitmusSearch.EXHAUSTIVE;

  @Mixin private KernelOptions options;

  @Override
  public Integer call() {
    if (mostRuns < 1) {
      throw OzzException.badInput("--max-runs is " + mostRuns + ". Give at least 1.");
    }
    List<LitmusFile> files = LitmusFile.readAll(paths);
    List<LitmusResult> results =
        LitmusRunner.run(files, this::load, search, mostRuns, cache(), progress());
    LitmusReport report = new LitmusReport(results);
    if (json()) {
      printJson(report.json());
    } else {
      report.print(out());
    }
    List<String> faults = files.stream().flatMap(file -> file.fault().stream()).toList();
    if (report.violations() == 0 && !faults.isEmpty()) {
      throw OzzException.badInput(String.join("\n", faults));
    }
    return report.violations() == 0 ? ExitCode.OK : ExitCode.NO;
  }

  private Guests load(Path module) {
    Target target = options.open(cache(), progress());
    return options
        .opener(cache(), progress())
        .guests(target.kernel().withModules(List.of(module)), target.dropped());
  }
}
