package dev.ozz.cli.fuzz;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.core.base.Text;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.model.Piece;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pair.TestProgram;
import dev.ozz.core.programs.ProgramFile;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.report.ThreadName;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.PairHints;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.vm.CallResult;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.JobResult;
import dev.ozz.syzlang.program.Program;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ozz run}. */
@Command(name = "run", description = "Run a program once, in order, and show each call's result.")
public final class RunCommand extends OzzCommand {
  /** Long enough for a call that only waits for another task, such as a work queue. */
  private static final Duration PATIENCE = Duration.ofMillis(100);

  @Mixin private KernelOptions kernel = new KernelOptions();
  @Mixin private ProgramOptions programs = new ProgramOptions();

  @Parameters(
      paramLabel = "PROGRAM",
      description = "A program in syzkaller's text format, a .c file or a static ELF file.")
  private Path file = Path.of("");

  @Option(
      names = "--hints",
      description = "Also list the hints of each pair of threads, best first.")
  private boolean listHints;

  private record CallView(int index, String call, String status, long value, int errno, int edges) {
    String line() {
      String result =
          switch (status) {
            case "finished", "blocked" -> errno == 0 ? "= " + value : "= -1, errno " + errno;
            default -> "";
          };
      String note = status.equals("finished") ? "" : " (" + status + ")";
      return "%2d  %-34s %s%s".formatted(index, call, result, note);
    }
  }

  private record HintView(
      List<Integer> calls,
      List<FindingView.ThreadView> threads,
      int rank,
      int call,
      @JsonIgnore String who,
      @JsonIgnore String against,
      String kind,
      int reordered,
      Site.Frame barrier,
      String outlook,
      boolean cyclic) {
    String line() {
      return "calls %d,%d  #%-3d %-11s %s reorders %d across %s%s (%s)"
          .formatted(
              calls.get(0), calls.get(1), rank, kind, who, reordered, barrier, against, outlook);
    }
  }

  /** {@code text} is the program in syzkaller's format. */
  private record Run(
      String text,
      List<CallView> calls,
      @Nullable String crash,
      List<HintView> hints,
      @JsonIgnore String report) {}

  /** The first three are those of the first program that crashed, or else of the first. */
  private record Summary(
      List<CallView> calls, @Nullable String crash, List<HintView> hints, List<Run> programs) {}

  @Override
  public Integer call() {
    ProgramFile input = new ProgramFile(file, programs.source(), progress());
    TargetOpener opener = kernel.opener(cache(), progress());
    KernelPlan plan = opener.plan(kernel.spec());
    input.prepareFor(plan);
    Target target = opener.open(plan, kernel.barriers());
    List<Program> all = input.programs(opener, target);
    List<Run> runs;
    try (JobRunner runner = target.start()) {
      runs = all.stream().map(program -> run(program, runner)).toList();
    }
    if (json()) {
      Run first = runs.stream().filter(run -> run.crash() != null).findFirst().orElse(runs.get(0));
      printJson(new Summary(first.calls(), first.crash(), first.hints(), runs));
      return ExitCode.OK;
    }
    for (int i = 0; i < runs.size(); i++) {
      if (runs.size() > 1) {
        out().printf("%sProgram %d of %d%n", i > 0 ? "\n" : "", i + 1, runs.size());
      }
      print(runs.get(i));
    }
    return ExitCode.OK;
  }

  private Run run(Program program, JobRunner runner) {
    TestProgram compiled = TestProgram.of(program);
    JobResult result =
        runner.run(
            Job.sequential(compiled.executable(), Job.Option.COVERAGE, Job.Option.STACKS)
                .waiting(PATIENCE));
    List<HintView> hints = new ArrayList<>();
    if (listHints && result.survived()) {
      PairSearch search = new PairSearch(runner, false, new CrashNotes());
      search.pairsOf(compiled, search.runInOrder(compiled, Job.Option.PROFILE)).stream()
          .flatMap(pair -> PairHints.of(pair, Hints.rank(search.profile(pair))).stream())
          .sorted(PairHints.RANK)
          .forEach(pair -> hints.addAll(views(pair, runner.sites())));
    }
    Optional<Crash> crash = runner.crashIn(result);
    return new Run(
        program.text(),
        views(program, result),
        crash.map(Crash::title).orElse(null),
        hints,
        crash.map(Crash::report).orElse(""));
  }

  private final class CrashNotes implements PairSearch.Listener {
    @Override
    public long tests() {
      return 0;
    }

    @Override
    public void failed(Failure failure) {
      Scenario scenario = failure.scenario();
      String when = "With its timers fired at once";
      if (scenario != null) {
        int first = scenario.plan().firstThread();
        when =
            "With %s just before %s"
                .formatted(nameOf(scenario.pair(), first), nameOf(scenario.pair(), 1 - first));
      }
      progress().note("%s, the kernel crashed: %s".formatted(when, failure.crash().title()));
    }
  }

  private static String nameOf(CallPair pair, int thread) {
    Piece piece = pair.threads().get(thread).piece();
    String call = "call " + pair.call(thread);
    return piece == null ? call : "%s %s of %s".formatted(piece.kind().noun(), piece.name(), call);
  }

  private void print(Run run) {
    if (verbose()) {
      out().println(run.text());
    }
    run.calls().forEach(call -> out().println(call.line()));
    if (run.crash() != null) {
      out().printf("%nThe kernel crashed: %s%n%n%s", run.crash(), run.report());
    } else if (listHints) {
      out().printf("%n%d hints%n", run.hints().size());
      run.hints().forEach(hint -> out().println(Text.clean(hint.line())));
    }
  }

  private static List<CallView> views(Program program, JobResult result) {
    List<CallView> views = new ArrayList<>();
    for (CallResult call : result.calls()) {
      views.add(
          new CallView(
              views.size(),
              program.calls().get(views.size()).syscall().name(),
              call.status().name().toLowerCase(Locale.ROOT).replace('_', '-'),
              call.value(),
              call.errno(),
              result.edgesCausedBy(views.size()).intStream().distinct().toArray().length));
    }
    return views;
  }

  private static List<HintView> views(PairHints hints, SiteTable sites) {
    CallPair pair = hints.pair();
    List<HintView> views = new ArrayList<>();
    for (Hint hint : hints.hints()) {
      views.add(
          new HintView(
              List.of(pair.first(), pair.second()),
              pair.threads().stream()
                  .map(one -> ThreadName.of(pair.program().nameOf(one.call()), one.piece()))
                  .map(FindingView.ThreadView::of)
                  .toList(),
              views.size() + 1,
              pair.call(hint.thread()),
              nameOf(pair, hint.thread()),
              pair.threads().get(1 - hint.thread()).isDeferred()
                  ? ", against " + nameOf(pair, 1 - hint.thread())
                  : "",
              hint.kind().toString(),
              hint.reordered().size(),
              SiteName.of(hint.pivot().site(), sites).written(),
              hint.prospect().outlook().name().toLowerCase(Locale.ROOT),
              hint.prospect().cyclic()));
    }
    return views;
  }
}
