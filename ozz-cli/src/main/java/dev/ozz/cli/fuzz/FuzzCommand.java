package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.Units;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.cli.report.ReportFiles;
import dev.ozz.cli.report.RunOutcome;
import dev.ozz.core.base.Deadline;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.fuzz.Campaign;
import dev.ozz.core.fuzz.CampaignRequest;
import dev.ozz.core.fuzz.CampaignSettings;
import dev.ozz.core.fuzz.CampaignStats;
import dev.ozz.core.gate.Baseline;
import dev.ozz.core.gate.Gate;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.syzconfig.SyzConfig;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.vm.Guests;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ozz fuzz}. */
@Command(name = "fuzz", description = "Search a kernel for missing barriers.")
public final class FuzzCommand extends OzzCommand {
  /** The release that Figure 1 of the OZZ paper lacks. */
  private static final String DEMO_BARRIER = "kernel/watch_queue.c:post_one_notification";

  @Mixin private KernelOptions kernel = new KernelOptions();
  @Mixin private WorkdirOption workdirOption = new WorkdirOption();
  @Mixin private ProgramOptions programs = new ProgramOptions();
  @Mixin private SilentBugsOption silentBugs = new SilentBugsOption();
  @Mixin private GateOptions gating = new GateOptions();

  @Option(
      names = "--focus",
      paramLabel = "PATH",
      description = "Reorder only in this kernel file or folder. Repeatable.")
  private List<String> focus = new ArrayList<>();

  @Option(
      names = "--focus-patch",
      paramLabel = "PATCH",
      description = "Focus on the lines that a patch changes. The tree must hold it. Repeatable.")
  private List<String> focusPatches = new ArrayList<>();

  @Option(names = "--demo", description = "Take out one known barrier, and find it again.")
  private boolean demo;

  @Option(
      names = "--time",
      paramLabel = "D",
      description = "How long to search, such as 90s, 10m or 2h. Default: until Ctrl-C.")
  private @Nullable Duration time;

  @Option(
      names = "--deadline",
      paramLabel = "D",
      description = "A limit on the whole command, building and triage included.")
  private @Nullable Duration deadline;

  @Option(
      names = "--seeds",
      paramLabel = "PATH",
      description =
          "A Syzlang, C or static ELF program, a folder of them, or a corpus.db. Repeatable.")
  private List<Path> seeds = new ArrayList<>();

  @Option(
      names = "--enable",
      paramLabel = "CALL",
      description = "Use only these calls: a name, a base name, or a prefix and *. Repeatable.")
  private List<String> enable = new ArrayList<>();

  @Option(names = "--disable", paramLabel = "CALL", description = "Leave calls out. Repeatable.")
  private List<String> disable = new ArrayList<>();

  @Option(
      names = "--syz-config",
      paramLabel = "FILE",
      description = "A syz-manager config, for whatever the flags leave open.")
  private @Nullable Path syzConfig;

  @Option(names = "--fresh", description = "Start from an empty corpus, whatever --workdir holds.")
  private boolean fresh;

  @Option(
      names = "--unguided",
      description = "Only generate programs, and mutate none; to measure what guidance gains.")
  private boolean unguided;

  @Option(names = "--stop-on-finding", description = "Stop at the first reordering finding.")
  private boolean stopOnFinding;

  private record Summary(
      double seconds,
      long programs,
      long importedPrograms,
      long reorderTests,
      long effectiveTests,
      int distinctReorderings,
      int edges,
      int corpus,
      String scheduler,
      String accel,
      long seed,
      List<FindingView> findings,
      List<FunctionView> focus,
      @Nullable Gate gate) {}

  private record FunctionView(String file, String function, String status) {}

  @Override
  public Integer call() {
    Deadline limit = new Deadline(deadline);
    gating.reports().ifPresent(ReportFiles::begin);
    Baseline baseline;
    Campaign campaign;
    try {
      baseline = gating.readBaseline(stopOnFinding || demo);
      CampaignRequest request = request();
      campaign =
          request.prepare(kernel.opener(cache(), progress()), workdirOption.openWritable(), limit);
    } catch (OzzException e) {
      gating.reports().ifPresent(files -> files.fail("Nothing was tested: " + e.getMessage()));
      throw e;
    }
    fuzz(campaign);
    Gate gate = gating.gated() ? Gate.judge(campaign, focus, baseline) : null;
    report(
        campaign,
        gate == null
            ? RunOutcome.NOTHING_TO_ADD
            : new RunOutcome(gate.untested(), gate.baselined(), gate.evidence()));
    print(campaign, gate);
    if (gate == null) {
      return ExitCode.OK;
    }
    gate.explain().forEach(progress()::note);
    return gate.passed() ? ExitCode.OK : ExitCode.NO;
  }

  private CampaignRequest request() {
    SyzConfig config = syzConfig == null ? SyzConfig.none() : SyzConfig.read(syzConfig);
    config.notes().forEach(note -> progress().note(syzConfig + ": " + note));
    config.corpus().ifPresent(seeds::add);
    kernel.fallBackOn(config.machine(), progress());
    return new CampaignRequest(
        kernel.spec(),
        demo ? startDemo() : kernel.barriers(),
        config,
        programs.sourceOr(config.calls()),
        enable,
        disable,
        seeds,
        focus,
        focusPatches,
        seed(),
        Optional.ofNullable(time),
        flags(),
        verbose());
  }

  private Set<CampaignSettings.Flag> flags() {
    Map<CampaignSettings.Flag, Boolean> given =
        Map.of(
            CampaignSettings.Flag.RESUME,
            !fresh && !demo,
            CampaignSettings.Flag.RETEST,
            gating.gated(),
            CampaignSettings.Flag.GUIDED,
            !unguided,
            CampaignSettings.Flag.SILENT_BUGS,
            silentBugs.wanted() && !demo,
            CampaignSettings.Flag.STOP_ON_FINDING,
            stopOnFinding || demo);
    return given.entrySet().stream()
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  private DroppedBarriers startDemo() {
    if (kernel.choosesKernel() || !seeds.isEmpty()) {
      throw OzzException.badInput(
          "--demo chooses its own kernel, and starts from no seeds. Leave those flags out, or"
              + " start from its long form: ozz fuzz "
              + longForm());
    }
    progress().note("--demo stands for: ozz fuzz " + longForm());
    return DroppedBarriers.parse(List.of(DEMO_BARRIER));
  }

  private static String longForm() {
    return "--preset smoke --drop-barrier "
        + DEMO_BARRIER
        + " --fresh --stop-on-finding --no-silent-bugs";
  }

  /** Sums up after Ctrl-C or a fault too, since what was found by then still counts. */
  private void fuzz(Campaign campaign) {
    Target target = campaign.target();
    Guests guests = target.guests();
    progress()
        .note(
            "Fuzzing Linux %s with %d calls on %d guest(s): %s scheduler, %s, seed %d"
                .formatted(
                    target.kernel().version(),
                    campaign.settings().calls().calls().size(),
                    guests.limit(),
                    guests.scheduler(),
                    guests.accel(),
                    seed()));
    try {
      campaign.run(stats -> progress().status(statusLine(stats)));
    } catch (OzzException | UncheckedIOException e) {
      boolean interrupted =
          e instanceof OzzException fault && fault.kind() == OzzException.Kind.INTERRUPTED;
      Thread.interrupted();
      // With --json, any other fault is itself the one object on standard output.
      if (interrupted || !json()) {
        print(campaign, null);
      }
      report(campaign, RunOutcome.failed("The run was cut short: " + e.getMessage()));
      throw e;
    }
  }

  private void report(Campaign campaign, RunOutcome outcome) {
    gating.reports().ifPresent(files -> files.write(campaign.stats().findings(), outcome));
  }

  private void print(Campaign campaign, @Nullable Gate gate) {
    Guests guests = campaign.target().guests();
    CampaignStats stats = campaign.stats();
    List<FunctionView> functions =
        campaign.evidence().functions().stream()
            .map(one -> new FunctionView(one.file(), one.function(), one.reach().toString()))
            .toList();
    if (!json()) {
      functions.forEach(
          one -> out().printf("%-10s %s:%s%n", one.status(), one.file(), one.function()));
      FindingView.print(out(), stats.findings());
      out().println(statusLine(stats));
      return;
    }
    printJson(
        new Summary(
            Units.seconds(stats.elapsed()),
            stats.programs(),
            stats.imported(),
            stats.reorderTests(),
            stats.effectiveTests(),
            stats.distinctReorderings(),
            stats.edges(),
            stats.corpus(),
            guests.scheduler(),
            guests.accel(),
            seed(),
            FindingView.of(stats.findings()),
            functions,
            gate));
  }

  private static String statusLine(CampaignStats stats) {
    return "%s  programs %d  corpus %d  edges %d  reorder tests %d (%d effective)  findings %d"
        .formatted(
            Units.duration(stats.elapsed()),
            stats.programs(),
            stats.corpus(),
            stats.edges(),
            stats.reorderTests(),
            stats.effectiveTests(),
            stats.findings().size());
  }
}
