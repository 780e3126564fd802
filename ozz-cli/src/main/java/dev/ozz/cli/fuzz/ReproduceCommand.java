package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.build.KernelBuilder;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.build.KernelSpec;
import dev.ozz.core.report.KernelRecipe;
import dev.ozz.core.reproduce.Replay;
import dev.ozz.core.reproduce.Reproduction;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.ProgramSearch;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.target.Target;
import dev.ozz.core.triage.Triage;
import dev.ozz.core.vm.Guest;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.program.Program;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Supplier;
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
            + "With --expect fixed, its dropped barriers and patches are left out.")
public final class ReproduceCommand extends OzzCommand {
  private static final int MAX_RUNS = 1_000_000;

  @Mixin private KernelOptions kernel = new KernelOptions();
  @Mixin private WorkdirOption workdirOption = new WorkdirOption();
  @Mixin private ProgramOptions programs = new ProgramOptions();
  @Mixin private SilentBugsOption silentBugs = new SilentBugsOption();

  @Parameters(paramLabel = "TARGET", description = "A finding's folder, or a program file.")
  private Path target = Path.of("");

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "How often to replay the crash from a clean guest. Default: 5.")
  private int runs = Triage.DEFAULT_RUNS;

  @Option(
      names = "--expect",
      paramLabel = "crash|fixed",
      description = "With fixed, exit 0 only if the code was reached and held. Default: crash.")
  private Expectation expect = Expectation.CRASH;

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
    return result.outcome() == wanted ? ExitCode.OK : ExitCode.NO;
  }

  private Reproduction searchProgram() {
    Program program = programs.read(target, progress());
    Workdir workdir = workdirOption.open();
    Target opened = kernel.open(cache(), progress());
    Triage triage = new Triage(Sessions.subjectOf(opened), runs);
    return report(
        opened,
        opened.guests()::start,
        runner ->
            new ProgramSearch(program, runner, triage, workdir, progress(), silentBugs.wanted())
                .run());
  }

  private Reproduction replayFinding() {
    FindingFolder folder = new FindingFolder(target.toAbsolutePath().normalize());
    Target opened = openKernelOf(folder.read().finding().kernel());
    return report(
        opened,
        opened.guests()::startExact,
        runner -> new Replay(folder, runner, opened.kernel().sites()).run(runs));
  }

  /** The finding's base kernel, with the flags' changes if there are any, or else with its own. */
  private Target openKernelOf(KernelRecipe recipe) {
    KernelSpec saved = recipe.toSpec();
    KernelSpec given = kernel.spec();
    List<String> drops = kernel.barriers().names();
    boolean ownChanges =
        expect == Expectation.CRASH
            && drops.isEmpty()
            && given.apply().isEmpty()
            && given.revert().isEmpty();
    KernelSpec changes = ownChanges && given.source() == null ? saved : given;
    KernelSpec spec =
        new KernelSpec(
            given.source() == null ? saved.source() : given.source(),
            given.preset().equals(KernelSpec.DEFAULT_PRESET) ? saved.preset() : given.preset(),
            given.configs().isEmpty() ? saved.configs() : given.configs(),
            changes.apply(),
            changes.revert(),
            given.modules().isEmpty() ? saved.modules() : given.modules());
    if (!recipe.changes().isEmpty()) {
      progress()
          .note(
              "The finding was made with %s. Replaying with %s."
                  .formatted(
                      String.join(" ", recipe.changes()),
                      ownChanges ? "the same" : "only the changes given now"));
    }
    DroppedBarriers barriers = DroppedBarriers.parse(ownChanges ? recipe.dropBarrier() : drops);
    KernelPlan plan = new KernelBuilder(cache(), progress()).plan(spec);
    return kernel.open(plan, barriers, cache(), progress());
  }

  private Reproduction report(
      Target opened, Supplier<Guest> start, Function<JobRunner, Reproduction> work) {
    long began = System.nanoTime();
    Reproduction result;
    try (JobRunner runner = Sessions.runnerOn(start.get(), opened)) {
      result = work.apply(runner);
    }
    double seconds = Sessions.seconds(Duration.ofNanos(System.nanoTime() - began));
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
      Sessions.printFindings(out(), result.findings());
      result.otherCrashes().forEach(title -> out().println("Another crash, not counted: " + title));
      out().printf(Locale.ROOT, "%s (%.1fs)%n", sentence(result), seconds);
    }
    return result;
  }

  private static String sentence(Reproduction result) {
    return switch (result.outcome()) {
      case REPRODUCED ->
          "Reproduced in %d of %d runs, after %d tests in all and %d of the crashing pair"
              .formatted(result.hits(), result.runs(), result.tests(), result.testsInPair());
      case NOT_REPRODUCED ->
          "Not reproduced: the code ran, and held in %d tests".formatted(result.tests());
      case NOT_REACHED ->
          "Not reached: the accesses to be reordered never ran, so this shows nothing";
    };
  }
}
