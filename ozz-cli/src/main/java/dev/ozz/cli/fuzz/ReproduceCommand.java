package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.Units;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.programs.ProgramFile;
import dev.ozz.core.reproduce.ProgramReproducer;
import dev.ozz.core.reproduce.Replay;
import dev.ozz.core.reproduce.ReplayKernel;
import dev.ozz.core.reproduce.Reproduction;
import dev.ozz.core.reproduce.SearchLimits;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.Focus;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ozz reproduce}. */
@Command(
    name = "reproduce",
    description = "Replay a finding, or try a program's hints in rank order.",
    footer =
        "%nA finding is replayed on the kernel that it names, unless a flag chooses another.%n"
            + "--apply and --revert go on top of its own patches and dropped barriers.%n"
            + "--expect fixed with no such flag takes those out instead.")
public final class ReproduceCommand extends OzzCommand {
  private static final int MAX_RUNS = 1_000_000;

  @Mixin private KernelOptions kernel = new KernelOptions();
  @Mixin private WorkdirOption workdirOption = new WorkdirOption();
  @Mixin private ProgramOptions programs = new ProgramOptions();
  @Mixin private SilentBugsOption silentBugs = new SilentBugsOption();

  @Parameters(
      paramLabel = "TARGET",
      description = "A finding's folder, or a program: Syzlang, a .c file or a static ELF file.")
  private Path target = Path.of("");

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "How often to replay the failure from a clean guest. Default: 5.")
  private int runs = TriageQueue.DEFAULT_RUNS;

  @Option(
      names = "--expect",
      paramLabel = "crash|fixed",
      description = "With fixed, exit 0 only if the code was reached and held. Default: crash.")
  private Expectation expect = Expectation.CRASH;

  @Option(
      names = "--time",
      paramLabel = "D",
      description = "Stop searching after this long. Default: when every hint has run.")
  private @Nullable Duration time;

  @Option(
      names = "--focus",
      paramLabel = "PATH",
      description = "Reorder only in this kernel file or folder. Repeatable.")
  private List<String> focus = new ArrayList<>();

  @Option(names = "--all", description = "Go on after the first finding.")
  private boolean all;

  @Option(
      names = "--without-own-changes",
      description = "Leave out the patches and dropped barriers that the finding was made with.")
  private boolean withoutOwnChanges;

  private enum Expectation {
    CRASH,
    FIXED
  }

  private record Summary(
      String outcome,
      int runs,
      int hits,
      long tests,
      long testsInPair,
      int hintRank,
      double seconds,
      String scheduler,
      String accel,
      List<FindingView> findings,
      List<String> otherCrashes) {}

  @Override
  public Integer call() {
    if (runs < 1 || runs > MAX_RUNS) {
      throw OzzException.badInput("--runs is " + runs + ". Give 1 to " + MAX_RUNS + ".");
    }
    if (!Files.exists(target)) {
      throw OzzException.badInput(
          target + " does not exist. Name a program file, or a folder that `ozz report` lists.");
    }
    Reproduction result = Files.isDirectory(target) ? replayFinding() : searchProgram();
    Reproduction.Outcome wanted =
        expect == Expectation.FIXED
            ? Reproduction.Outcome.NOT_REPRODUCED
            : Reproduction.Outcome.REPRODUCED;
    // Even a crash that did not come back is no proof of a fix.
    boolean met =
        result.outcome() == wanted && (expect == Expectation.CRASH || result.findings().isEmpty());
    return met ? ExitCode.OK : ExitCode.NO;
  }

  private Reproduction searchProgram() {
    if (withoutOwnChanges) {
      throw OzzException.badInput(
          "--without-own-changes is for a finding, and " + target + " is a program. Leave it out.");
    }
    ProgramFile file = new ProgramFile(target, programs.source(), progress());
    Workdir workdir = workdirOption.openWritable();
    TargetOpener opener = kernel.opener(cache(), progress());
    KernelPlan plan = opener.plan(kernel.spec()).focusOn(focus);
    file.prepareFor(plan);
    Target opened = opener.open(plan, kernel.barriers());
    List<Program> found = file.programs(opener, opened);
    Set<String> texts = found.stream().map(Program::text).collect(Collectors.toSet());
    TriageQueue triage = triageOf(opened, workdir);
    triage.resume(
        programs.source()::descriptions,
        failure -> failure.dropped().isEmpty() && texts.contains(failure.program().text()));
    SearchLimits limits = limitsOn(opened);
    return report(
        opened,
        opened.guests().start(),
        runner ->
            new ProgramReproducer(found, runner, triage, silentBugs.wanted(), limits, progress())
                .run());
  }

  private Reproduction replayFinding() {
    FindingFolder folder = new FindingFolder(target.toAbsolutePath().normalize());
    Target opened =
        new ReplayKernel(folder.read().finding().kernel(), kernel.spec(), kernel.barriers().names())
            .open(
                kernel.opener(cache(), progress()),
                expect == Expectation.FIXED,
                withoutOwnChanges,
                focus);
    TriageQueue triage = triageOf(opened, workdirOption.open());
    SearchLimits limits = limitsOn(opened);
    return report(
        opened,
        opened.guests().startExact(),
        runner -> new Replay(folder, runner, opened.sites(), triage).run(runs, limits));
  }

  private TriageQueue triageOf(Target opened, Workdir workdir) {
    return new TriageQueue(opened, workdir, TriageQueue.Options.withRuns(runs), progress());
  }

  private SearchLimits limitsOn(Target opened) {
    List<String> paths =
        focus.isEmpty()
            ? focus
            : Stream.concat(focus.stream(), opened.moduleFiles().stream()).toList();
    return new SearchLimits(Focus.on(paths, opened.sites()), Optional.ofNullable(time), all);
  }

  private Reproduction report(Target opened, Guest guest, Function<JobRunner, Reproduction> work) {
    long began = System.nanoTime();
    Reproduction result;
    try (JobRunner runner = new JobRunner(guest, opened.sites(), () -> false)) {
      result = work.apply(runner);
    }
    double seconds = Units.seconds(Duration.ofNanos(System.nanoTime() - began));
    if (json()) {
      printJson(
          new Summary(
              result.outcome().toString(),
              result.runs(),
              result.hits(),
              result.tests(),
              result.testsInPair(),
              result.hintRank(),
              seconds,
              opened.guests().scheduler(),
              opened.guests().accel(),
              FindingView.of(result.findings()),
              result.otherCrashes()));
    } else {
      FindingView.print(out(), result.findings());
      result.otherCrashes().forEach(title -> out().println("Another failure: " + title));
      out().printf(Locale.ROOT, "%s (%.1fs)%n", sentence(result), seconds);
    }
    return result;
  }

  private static String sentence(Reproduction result) {
    return switch (result.outcome()) {
      case REPRODUCED ->
          "Reproduced in %d of %d runs, after %d tests in all and %d of the failing pair"
              .formatted(result.hits(), result.runs(), result.tests(), result.testsInPair());
      case NOT_REPRODUCED ->
          "Not reproduced: the code ran, and held in %d tests".formatted(result.tests());
      case OTHER_CRASH ->
          "Not fixed: the finding's failure did not come back, but its program fails in another way";
      case TIMED_OUT ->
          "Timed out: %d tests held, but the search was not complete".formatted(result.tests());
      case NOT_REACHED ->
          "Not reached: the accesses to be reordered never ran, so this shows nothing";
    };
  }
}
