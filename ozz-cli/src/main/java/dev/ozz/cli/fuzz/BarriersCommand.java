package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.barriers.Barrier;
import dev.ozz.core.barriers.BarrierSearch;
import dev.ozz.core.barriers.BarrierTable;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.fuzz.Seed;
import dev.ozz.core.fuzz.SeedLoader;
import dev.ozz.core.site.Site;
import dev.ozz.core.syzconfig.SyzConfig;
import dev.ozz.core.target.Target;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Syscall;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ozz barriers}. */
@Command(
    name = "barriers",
    description = "Drop each barrier that a corpus reaches, one at a time, and say what happens.",
    footer = "%nA barrier with no effect seen is not redundant: ozz only says what it tried.")
public final class BarriersCommand extends OzzCommand {
  @Mixin private KernelOptions kernel = new KernelOptions();
  @Mixin private WorkdirOption workdirOption = new WorkdirOption();
  @Mixin private ProgramOptions programs = new ProgramOptions();
  @Mixin private SilentBugsOption silentBugs = new SilentBugsOption();

  @Option(
      names = "--seeds",
      paramLabel = "PATH",
      description = "A program, a folder of them or a corpus.db, besides --workdir's. Repeatable.")
  private List<Path> seeds = new ArrayList<>();

  @Option(
      names = "--focus",
      paramLabel = "PATH",
      description = "Only the barriers in this kernel file or folder. Repeatable.")
  private List<String> focus = new ArrayList<>();

  @Option(
      names = "--time",
      paramLabel = "D",
      description =
          "How long to search. What the corpus leaves goes to variants of its programs."
              + " Default: until the corpus is done.")
  private @Nullable Duration time;

  private record BarrierView(
      String file,
      String function,
      int line,
      String status,
      @Nullable String title,
      @Nullable String finding,
      Barrier.Tried tried) {
    static BarrierView of(Barrier barrier) {
      Site.Frame place = barrier.place();
      return new BarrierView(
          place.file(),
          place.function(),
          place.line(),
          barrier.status().toString(),
          barrier.finding().map(folder -> folder.readFinding().title()).orElse(null),
          barrier.finding().map(folder -> folder.dir().toString()).orElse(null),
          barrier.tried());
    }

    String text() {
      String place = "%-14s  %s:%d %s()".formatted(status, file, line, function);
      if (title != null) {
        return "%s: %s%n%16s%s".formatted(place, title, "", finding);
      }
      if (tried.tests() > 0) {
        return "%s: %d tests (%d effective) of %d pairs of calls"
            .formatted(place, tried.tests(), tried.effectiveTests(), tried.pairs());
      }
      return tried.programs() == 0
          ? place
          : "%s: run by %d programs; no hint crossed it".formatted(place, tried.programs());
    }
  }

  private record Summary(
      double seconds,
      long programs,
      int programsLeft,
      int pairsLeft,
      List<BarrierView> barriers,
      List<FindingView> findings) {}

  @Override
  public Integer call() {
    Workdir workdir = workdirOption.open();
    CallSelection all =
        programs.select(List.of(), List.of(), SyzConfig.none().calls(), kernel.spec());
    List<Program> corpus = corpus(workdir, all);
    Target target =
        kernel.open(
            kernel.plan(cache(), progress()).focusOn(focus),
            kernel.barriers(),
            cache(),
            progress());
    List<String> paths = new ArrayList<>(focus);
    target.kernel().modules().forEach(module -> paths.addAll(module.files()));
    BarrierTable table = BarrierTable.of(target.kernel().sites(), paths, target.dropped());
    BarrierSearch search =
        new BarrierSearch(
            new BarrierSearch.Setup(
                Sessions.subjectOf(target),
                workdir,
                corpus,
                usedIn(corpus, all),
                Optional.ofNullable(time),
                silentBugs.wanted(),
                seed()),
            table);
    long began = System.nanoTime();
    try {
      search.run(progress());
    } catch (OzzException e) {
      if (e.kind() == OzzException.Kind.INTERRUPTED) {
        Thread.interrupted();
        print(search, table, !paths.isEmpty(), began);
      }
      throw e;
    }
    print(search, table, !paths.isEmpty(), began);
    return ExitCode.OK;
  }

  private List<Program> corpus(Workdir workdir, CallSelection calls) {
    List<Path> paths = new ArrayList<>(seeds);
    paths.addAll(workdir.corpus().files());
    List<Seed> loaded = SeedLoader.load("Corpus", paths, calls, progress());
    if (loaded.isEmpty()) {
      throw OzzException.badInput(
          "there is no program to run in %s or --seeds. Run `ozz fuzz` first, with the same"
                  .formatted(workdir.root())
              + " --workdir, --preset and --descriptions, or give --seeds.");
    }
    return loaded.stream().map(Seed::program).distinct().toList();
  }

  /** The corpus shows that these work on its kernel, which saves probing for the others. */
  private static CallSelection usedIn(List<Program> corpus, CallSelection all) {
    Set<Syscall> used = new HashSet<>();
    corpus.forEach(program -> program.calls().forEach(call -> used.add(call.syscall())));
    Map<Syscall, String> unused =
        all.calls().stream()
            .filter(call -> !used.contains(call))
            .collect(Collectors.toMap(call -> call, call -> "the corpus does not use it"));
    try {
      return all.without(unused);
    } catch (SyzlangException e) {
      // Seeds may pass constants where the descriptions want resources.
      return all;
    }
  }

  private void print(BarrierSearch search, BarrierTable table, boolean focused, long began) {
    List<Barrier> barriers = table.all();
    if (json()) {
      printJson(
          new Summary(
              Sessions.seconds(Duration.ofNanos(System.nanoTime() - began)),
              search.programs(),
              search.programsLeft(),
              search.pairsLeft(),
              barriers.stream().map(BarrierView::of).toList(),
              FindingView.of(search.findings())));
      return;
    }
    barriers.stream()
        .filter(one -> focused || one.status() != Barrier.Status.UNREACHED)
        .sorted(Comparator.comparing(Barrier::status).reversed())
        .forEach(one -> out().println(BarrierView.of(one).text()));
    List<FindingFolder> others = new ArrayList<>(search.findings());
    barriers.forEach(one -> one.finding().ifPresent(others::remove));
    Sessions.printFindings(out(), others);
    out()
        .println(
            Arrays.stream(Barrier.Status.values())
                .map(
                    status ->
                        barriers.stream().filter(one -> one.status() == status).count()
                            + " "
                            + status)
                .collect(Collectors.joining(", ")));
    if (search.programsLeft() + search.pairsLeft() > 0) {
      out()
          .printf(
              "The search ended with %d programs and %d pairs of calls untried.%n",
              search.programsLeft(), search.pairsLeft());
    }
  }
}
