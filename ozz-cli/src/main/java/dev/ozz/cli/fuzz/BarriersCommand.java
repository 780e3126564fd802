package dev.ozz.cli.fuzz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.FindingView;
import dev.ozz.cli.common.KernelOptions;
import dev.ozz.cli.common.OzzCommand;
import dev.ozz.cli.common.Units;
import dev.ozz.cli.common.WorkdirOption;
import dev.ozz.core.barriers.Barrier;
import dev.ozz.core.barriers.BarrierCorpus;
import dev.ozz.core.barriers.BarrierFocus;
import dev.ozz.core.barriers.BarrierSearch;
import dev.ozz.core.barriers.BarrierTable;
import dev.ozz.core.barriers.Cover;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.build.KernelPlan;
import dev.ozz.core.programs.Seeds;
import dev.ozz.core.site.Site;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.testbed.TargetOpener;
import dev.ozz.core.triage.TriageQueue;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import dev.ozz.syzlang.select.CallSelection;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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
      paramLabel = "WHERE",
      description =
          "Only the barriers in this file or folder, or at FILE:LINE or FILE:FUNCTION. Repeatable.")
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
      String form,
      String status,
      @Nullable String weakest,
      @Nullable Cover coveredBy,
      @Nullable String title,
      @Nullable String finding,
      Barrier.Tried tried) {
    static BarrierView of(Barrier barrier) {
      Site.Frame place = barrier.place();
      return new BarrierView(
          place.file(),
          place.function(),
          place.line(),
          barrier.form(),
          barrier.status().toString(),
          barrier.weakest().orElse(null),
          barrier.cover().orElse(null),
          barrier.finding().map(folder -> folder.readFinding().title()).orElse(null),
          barrier.finding().map(folder -> folder.dir().toString()).orElse(null),
          barrier.tried());
    }

    String text() {
      String more = coveredBy == null ? "" : "%n%16sCovered by %s".formatted("", coveredBy);
      if (weakest != null && !weakest.equals(form)) {
        more = "%n%16s%s held in place of %s".formatted("", weakest, form);
      }
      return Text.clean(result() + more);
    }

    private String result() {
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
    Workdir workdir = workdirOption.openWritable();
    BarrierFocus wanted = BarrierFocus.parse(focus);
    CallSelection calls = programs.source().selectAll(kernel.spec());
    Seeds given = BarrierCorpus.read(seeds, workdir, calls, progress());
    TargetOpener opener = kernel.opener(cache(), progress());
    KernelPlan plan = opener.plan(kernel.spec()).focusOn(wanted.paths());
    wanted.checkAgainst(plan.source());
    Target target = opener.open(plan, kernel.barriers());
    BarrierTable table =
        BarrierTable.of(
            target.sites(), wanted.in(target.sites(), target.moduleFiles()), target.dropped());
    BarrierCorpus corpus = BarrierCorpus.of(given.on(plan, opener, target), calls);
    boolean focused = !focus.isEmpty() || !target.moduleFiles().isEmpty();
    BarrierSearch search =
        new BarrierSearch(
            new BarrierSearch.Setup(
                target,
                corpus.programs(),
                corpus.calls(),
                Optional.ofNullable(time),
                silentBugs.wanted(),
                seed()),
            table,
            new TriageQueue(target, workdir, TriageQueue.Options.DEFAULT, progress()));
    long began = System.nanoTime();
    try {
      search.run(progress());
    } catch (OzzException e) {
      if (e.kind() == OzzException.Kind.INTERRUPTED) {
        Thread.interrupted();
        print(search, table, focused, began);
      }
      throw e;
    }
    print(search, table, focused, began);
    return ExitCode.OK;
  }

  private void print(BarrierSearch search, BarrierTable table, boolean focused, long began) {
    List<Barrier> barriers = table.all();
    if (json()) {
      printJson(
          new Summary(
              Units.seconds(Duration.ofNanos(System.nanoTime() - began)),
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
    FindingView.print(out(), others);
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
