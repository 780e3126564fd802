package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.Units;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.bench.GuestCosts;
import dev.ozz.core.bench.HintCosts;
import dev.ozz.core.bench.Overheads;
import dev.ozz.core.bench.Throughput;
import dev.ozz.core.bench.TrialCampaign;
import dev.ozz.core.build.Kernel;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.fuzz.CallProbing;
import dev.ozz.core.fuzz.Seed;
import dev.ozz.core.fuzz.SeedLoader;
import dev.ozz.core.syzconfig.SyzConfig;
import dev.ozz.core.target.Target;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.vm.GuestOptions;
import dev.ozz.core.vm.QemuGuests;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ozz bench}. */
@Command(
    name = "bench",
    description = "Measure ozz's speed on this machine, against a kernel without OEMU.",
    footer = "%nThe first run builds that second kernel. Leave the machine idle meanwhile.")
public final class BenchCommand extends OzzCommand {
  private static final int LEAST_PROGRAMS = 200;

  @Mixin private KernelOptions options = new KernelOptions();
  @Mixin private ProgramOptions programs = new ProgramOptions();

  @Option(names = "--quick", description = "Take fewer samples, of a shorter campaign.")
  private boolean quick;

  @Option(
      names = "--seeds",
      paramLabel = "PATH",
      description = "Time the tests of this corpus, not of a new campaign's. Repeatable.")
  private List<Path> seeds = new ArrayList<>();

  private final BenchReport report = new BenchReport();

  @Override
  public Integer call() {
    CallSelection calls =
        programs.select(List.of(), List.of(), SyzConfig.none().calls(), options.spec());
    List<Program> given =
        SeedLoader.load("Seeds", seeds, calls, progress()).stream().map(Seed::program).toList();
    if (!seeds.isEmpty() && given.isEmpty()) {
      throw OzzException.badInput(
          "--seeds holds no program that can run. Name a campaign's corpus.");
    }
    Target target = options.open(cache(), progress());
    Kernel baseline = new KernelBuilder(cache(), progress()).buildBaseline(options.spec());
    int samples = quick ? 5 : 15;
    report.setUp(target.guests());
    List<Program> bred = campaign(target, calls);
    compare(target, baseline, sample(given.isEmpty() ? bred : given), samples);
    progress().status("Timing boots, restores and single tests");
    report.add(GuestCosts.measure(target.guests(), samples));
    progress().status("Timing hints");
    report.add("hint_growth", HintCosts.growth(samples));
    if (json()) {
      printJson(report.toJson());
    } else {
      report.print(out());
    }
    return ExitCode.OK;
  }

  private List<Program> campaign(Target target, CallSelection calls) {
    Duration time = Duration.ofSeconds(quick ? 45 : 180);
    progress().status("Running a campaign of " + Units.duration(time));
    try (Cache.Workspace scratch = cache().scratch()) {
      Workdir workdir = Workdir.at(scratch.dir());
      CallSelection usable =
          programs.areMadeFor(options.spec())
              ? calls
              : new CallProbing(progress(), verbose()).narrow(calls, target.guests(), workdir);
      TrialCampaign trial =
          TrialCampaign.run(Sessions.subjectOf(target), usable, time, seed(), workdir);
      report.add(trial);
      return trial.corpus();
    }
  }

  private List<Program> sample(List<Program> corpus) {
    if (corpus.size() < LEAST_PROGRAMS) {
      progress()
          .note("warning: %d programs are too few for a fair figure".formatted(corpus.size()));
    }
    List<Program> shuffled = new ArrayList<>(corpus);
    Collections.shuffle(shuffled, new Random(seed()));
    return shuffled.subList(0, Math.min(corpus.size(), (quick ? 1 : 3) * LEAST_PROGRAMS));
  }

  private void compare(Target target, Kernel baseline, List<Program> corpus, int samples) {
    try (Guest plain = onStockQemu(baseline, target);
        Guest first = target.guests().start();
        Guest second = target.guests().start();
        Guest stock = onStockQemu(target.kernel(), target)) {
      progress().status("Timing operations");
      report.add("", Overheads.measure(plain, first, samples));
      report.add("_same_qemu", Overheads.measure(plain, stock, samples));
      progress().status("Timing the tests of %d programs".formatted(corpus.size()));
      report.add(
          corpus.size(),
          Throughput.measure(
              corpus,
              Sessions.runnerOn(plain, target),
              Sessions.runnerOn(first, target),
              Sessions.runnerOn(second, target),
              samples));
    }
  }

  private Guest onStockQemu(Kernel kernel, Target like) {
    GuestOptions.Accel accel =
        GuestOptions.Accel.valueOf(like.guests().accel().toUpperCase(Locale.ROOT));
    GuestOptions stock = new GuestOptions(GuestOptions.Scheduler.GUEST, accel, 1, 0);
    return QemuGuests.open(kernel, List.of(), stock, cache(), Progress.SILENT).start();
  }
}
