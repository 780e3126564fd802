package dev.ozz.core.triage;

import static java.util.Objects.requireNonNull;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import dev.ozz.core.oracle.Failure;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.report.Blame;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.KernelChange;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.search.Focus;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.testbed.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which of a kernel's changes a finding needs, by searching its two calls again on the
 * kernel without them. Dropped barriers come back at run time. Patches come off one by one, from
 * the last, and each of those kernels is built.
 */
final class BlameCheck {
  private final Target target;
  private final JobRunner runner;
  private final FullFinding full;
  private final Progress progress;

  /**
   * What one search showed.
   *
   * @param same the title of a failure that is the finding's, if there was one
   * @param other the title of any other
   */
  private record Control(long tests, @Nullable String same, @Nullable String other) {
    boolean isQuiet() {
      return same == null && other == null;
    }
  }

  BlameCheck(Target target, JobRunner runner, FullFinding full, Progress progress) {
    this.target = target;
    this.runner = runner;
    this.full = full;
    this.progress = progress;
  }

  /** {@code held} are patches under test that the source tree holds, from the first to the last. */
  Blame check(List<String> held) {
    List<KernelChange> without = new ArrayList<>();
    Control control = null;
    List<String> drops = target.droppedNames();
    if (!drops.isEmpty()) {
      List<KernelChange> blamed = new ArrayList<>();
      long tests = 0;
      for (String drop : drops) {
        without.add(new KernelChange(KernelChange.DROP, drop));
        control = search(drops.stream().filter(other -> !other.equals(drop)).toList());
        if (control.isQuiet()) {
          blamed.add(new KernelChange(KernelChange.DROP, drop));
          tests += control.tests();
        }
      }
      if (!blamed.isEmpty()) {
        return new Blame(Blame.Status.INTRODUCED, blamed, tests, null);
      }
      control = drops.size() > 1 ? search(List.of()) : requireNonNull(control);
      if (control.isQuiet()) {
        return new Blame(Blame.Status.INTRODUCED, without, control.tests(), null);
      }
    }
    return checkPatches(held, without, control);
  }

  private Blame checkPatches(
      List<String> held, List<KernelChange> without, @Nullable Control soFar) {
    List<String> revert = new ArrayList<>(target.recipe().revert());
    List<String> apply = new ArrayList<>(target.recipe().apply());
    List<String> inTree = new ArrayList<>(held);
    List<String> takenOut = new ArrayList<>();
    Control control = soFar;
    while (!apply.isEmpty() || !revert.isEmpty() || !inTree.isEmpty()) {
      KernelChange change;
      if (!apply.isEmpty()) {
        change = new KernelChange(KernelChange.APPLY, apply.remove(apply.size() - 1));
      } else if (!revert.isEmpty()) {
        change = new KernelChange(KernelChange.REVERT, revert.remove(revert.size() - 1));
      } else {
        change = new KernelChange(KernelChange.HELD, inTree.remove(inTree.size() - 1));
        takenOut.add(change.value());
      }
      without.add(change);
      progress.note(
          "Checking whether finding %s is there without %s".formatted(full.finding().id(), change));
      try {
        control =
            search(
                target
                    .patches()
                    .open(List.copyOf(takenOut.isEmpty() ? revert : takenOut), List.copyOf(apply)));
      } catch (OzzException e) {
        if (e.kind() == OzzException.Kind.INTERRUPTED || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        return Blame.unknown(
            "the kernel without %s cannot be tested (%s)"
                .formatted(change, String.valueOf(e.getMessage()).lines().findFirst().orElse("")));
      }
      if (control.isQuiet()) {
        return new Blame(Blame.Status.INTRODUCED, List.of(change), control.tests(), null);
      }
    }
    Control unchanged = requireNonNull(control);
    return unchanged.same() != null
        ? new Blame(Blame.Status.PRE_EXISTING, without, unchanged.tests(), unchanged.same())
        : Blame.unknown(
            "without the changes, the same calls fail in another way (%s)"
                .formatted(unchanged.other()));
  }

  private Control search(List<String> dropped) {
    return search(target, target.dropping(dropped).adopt(runner));
  }

  private Control search(Target other) {
    try (JobRunner own = runner.on(other.guests().start(), other.sites())) {
      return search(other, own);
    }
  }

  private Control search(Target kernel, JobRunner on) {
    List<Failure> others = new ArrayList<>();
    FindingSearch search = new FindingSearch(full, on, others::add, () -> false);
    if (search.replaySaved(1) > 0 || search.searchOwnPair(Focus.EVERYWHERE).isPresent()) {
      return new Control(search.tests(), full.finding().title(), null);
    }
    return new Control(
        search.tests(),
        titleOf(others.stream().filter(one -> crossesTheBarrier(one, kernel.sites()))),
        titleOf(others.stream()));
  }

  /** A patch may only have moved the crash: the same reordering then fails under another title. */
  private boolean crossesTheBarrier(Failure failure, SiteTable sites) {
    MissingBarrier missing = full.finding().reordering();
    Scenario scenario = failure.scenario();
    return missing != null
        && scenario != null
        && scenario.reorders()
        && scenario.plan().points().stream()
            .anyMatch(
                point ->
                    SiteName.of(point.site(), sites)
                        .written()
                        .function()
                        .equals(missing.barrier().function()));
  }

  private static @Nullable String titleOf(Stream<Failure> failures) {
    return failures.map(failure -> failure.crash().title()).findFirst().orElse(null);
  }
}
