package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.Target;
import dev.ozz.cli.common.Units;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.fuzz.Campaign;
import dev.ozz.core.fuzz.Figures;
import dev.ozz.core.fuzz.Focus;
import dev.ozz.core.fuzz.Seed;
import dev.ozz.core.fuzz.SeedLoader;
import dev.ozz.core.fuzz.Settings;
import dev.ozz.core.kernel.ChangedLines;
import dev.ozz.core.kernel.DroppedBarriers;
import dev.ozz.core.kernel.KernelPlan;
import dev.ozz.core.kernel.SiteTable;
import dev.ozz.core.syzconfig.SyzConfig;
import dev.ozz.core.vm.Guests;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Syscall;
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
      description = "A program, a folder of them or a corpus.db to start from. Repeatable.")
  private List<Path> seeds = new ArrayList<>();

  @Option(
      names = "--enable",
      paramLabel = "CALL",
      description = "Use only these calls: a name, a base name, or a prefix and *. Repeatable.")
  private List<String> enable = new ArrayList<>();

  @Option(names = "--disable", paramLabel = "CALL", description = "Leave calls out. Repeatable.")
  private List<String> disable = new ArrayList<>();

  @Option(
      names = "--focus",
      paramLabel = "PATH",
      description = "Reorder only in this kernel file or folder. Repeatable.")
  private List<String> focus = new ArrayList<>();

  @Option(
      names = "--focus-patch",
      paramLabel = "PATCH",
      description = "Focus on the C files that a patch changes. The tree must hold it. Repeatable.")
  private List<String> focusPatches = new ArrayList<>();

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

  @Option(
      names = "--fail-on-finding",
      description = "Exit 1 on a reordering finding, or if nothing in the focus was reordered.")
  private boolean failOnFinding;

  private record Summary(
      double seconds,
      long programs,
      long reorderTests,
      long effectiveTests,
      int edges,
      int corpus,
      String scheduler,
      String accel,
      long seed,
      List<FindingView> findings,
      List<FunctionView> focus) {}

  private record FunctionView(String file, String function, String status) {}

  @Override
  public Integer call() {
    Deadline limit = new Deadline(deadline);
    SyzConfig config = readSyzConfig();
    DroppedBarriers barriers = demo ? startDemo() : kernel.barriers();
    Workdir workdir = workdirOption.open();
    CallSelection calls = programs.select(enable, disable, config.calls(), kernel.spec());
    Set<Syscall> frozen = ProgramOptions.matching(config.calls().noMutate(), calls.descriptions());
    List<Seed> loaded = SeedLoader.load("Seeds", seeds, calls, progress());
    KernelPlan plan = kernel.plan(cache(), progress());
    List<String> paths = focusPaths(plan);
    KernelPlan focused = paths.isEmpty() ? plan : plan.focusOn(paths);
    barriers.checkAgainst(focused.source());
    workdir.create();
    Target target = limit.build(() -> kernel.open(focused, barriers, cache(), progress()));
    target.kernel().modules().forEach(module -> paths.addAll(module.files()));
    SiteTable sites = target.kernel().sites();
    Focus narrowed =
        config
            .focus()
            .filter(named -> paths.isEmpty())
            .map(named -> Focus.where(named, sites))
            .orElseGet(() -> Focus.on(paths, sites));
    Probing probing = new Probing(progress(), verbose());
    CallSelection usable =
        programs.areMadeFor(kernel.spec())
            ? calls
            : limit.build(() -> probing.narrow(calls, target.guests(), workdir));
    Settings settings =
        new Settings(
            usable,
            probing.trim(loaded, usable),
            frozen,
            narrowed,
            crash -> config.crashes().keeps(crash, sites),
            seed(),
            Optional.ofNullable(time),
            limit.left(),
            flags());
    return exitCode(fuzz(target, settings, workdir), settings.focus());
  }

  private SyzConfig readSyzConfig() {
    SyzConfig config = syzConfig == null ? SyzConfig.none() : SyzConfig.read(syzConfig);
    config.notes().forEach(note -> progress().note(syzConfig + ": " + note));
    config.corpus().ifPresent(seeds::add);
    kernel.fallBackOn(config.machine());
    return config;
  }

  private Set<Settings.Flag> flags() {
    Map<Settings.Flag, Boolean> given =
        Map.of(
            Settings.Flag.RESUME,
            !fresh && !demo,
            Settings.Flag.GUIDED,
            !unguided,
            Settings.Flag.SILENT_BUGS,
            silentBugs.wanted(),
            Settings.Flag.STOP_ON_FINDING,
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
    return "--preset smoke --drop-barrier " + DEMO_BARRIER + " --fresh --stop-on-finding";
  }

  private List<String> focusPaths(KernelPlan plan) {
    List<String> paths = new ArrayList<>(focus);
    for (String patch : focusPatches) {
      List<String> changed =
          plan.changesOf(patch).stream()
              .map(ChangedLines::file)
              .filter(file -> file.endsWith(".c") || file.endsWith(".h"))
              .distinct()
              .toList();
      if (changed.isEmpty()) {
        throw OzzException.badInput(
            patch + " changes no C file, so there is nothing to focus on. Use --focus instead.");
      }
      paths.addAll(changed);
    }
    return paths;
  }

  /** Sums up after Ctrl-C or a fault too, since what was found by then still counts. */
  private Figures fuzz(Target target, Settings settings, Workdir workdir) {
    Guests guests = target.guests();
    progress()
        .note(
            "Fuzzing Linux %s with %d calls on %d guest(s): %s scheduler, %s, seed %d"
                .formatted(
                    target.kernel().version(),
                    settings.calls().calls().size(),
                    guests.limit(),
                    guests.scheduler(),
                    guests.accel(),
                    seed()));
    Campaign campaign = new Campaign(Sessions.subjectOf(target), settings, workdir, progress());
    try {
      campaign.run(figures -> progress().status(statusLine(figures)));
    } catch (OzzException e) {
      // With --json, any other fault is itself the one object on standard output.
      if (e.kind() == OzzException.Kind.INTERRUPTED || !json()) {
        Thread.interrupted();
        print(campaign, guests);
      }
      throw e;
    }
    print(campaign, guests);
    return campaign.figures();
  }

  private void print(Campaign campaign, Guests guests) {
    Figures figures = campaign.figures();
    List<FunctionView> functions =
        campaign.focusFunctions().stream()
            .map(one -> new FunctionView(one.file(), one.function(), one.reach().toString()))
            .toList();
    if (!json()) {
      functions.forEach(
          one -> out().printf("%-10s %s:%s%n", one.status(), one.file(), one.function()));
      Sessions.printFindings(out(), figures.findings());
      out().println(statusLine(figures));
      return;
    }
    printJson(
        new Summary(
            Sessions.seconds(figures.elapsed()),
            figures.programs(),
            figures.reorderTests(),
            figures.effectiveTests(),
            figures.edges(),
            figures.corpus(),
            guests.scheduler(),
            guests.accel(),
            seed(),
            FindingView.of(figures.findings()),
            functions));
  }

  private int exitCode(Figures figures, Focus narrowed) {
    if (!failOnFinding) {
      return ExitCode.OK;
    }
    if (figures.findings().stream().anyMatch(one -> one.readFinding().reordering() != null)) {
      return ExitCode.NO;
    }
    if (narrowed.isNarrow() && figures.effectiveTests() == 0) {
      progress()
          .note(
              "Nothing in the focus was reordered, so it was not tested."
                  + " Allow more --time, or give --seeds that reach it.");
      return ExitCode.NO;
    }
    return ExitCode.OK;
  }

  private static String statusLine(Figures figures) {
    return "%s  programs %d  corpus %d  edges %d  reorder tests %d (%d effective)  findings %d"
        .formatted(
            Units.duration(figures.elapsed()),
            figures.programs(),
            figures.corpus(),
            figures.edges(),
            figures.reorderTests(),
            figures.effectiveTests(),
            figures.findings().size());
  }
}
