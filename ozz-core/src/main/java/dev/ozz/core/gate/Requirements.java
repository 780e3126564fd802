package dev.ozz.core.gate;

import dev.ozz.core.fuzz.CampaignStats;
import dev.ozz.core.fuzz.Crossings;
import dev.ozz.core.fuzz.Evidence;
import dev.ozz.core.fuzz.FocusFunction;
import dev.ozz.core.fuzz.Reach;
import dev.ozz.core.patch.ChangedLine;
import dev.ozz.core.patch.PatchScope;
import dev.ozz.core.patch.RemovedBarrier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds a campaign to what it must have tested before it may pass, and says what would help. */
public final class Requirements {
  private static final String WAY_OUT = "gate on its file with --focus instead of --focus-patch.";

  private final Evidence evidence;
  private final List<String> met = new ArrayList<>();
  private final Set<String> unmet = new LinkedHashSet<>();
  private final List<Line> lines = new ArrayList<>();
  private final List<Barrier> barriers = new ArrayList<>();

  /** A changed line that accesses memory or orders it. */
  public record Line(String file, int line, String function, boolean ran) {}

  /**
   * A barrier that a patch removes or weakens.
   *
   * @param whyNone null if a reordering across its place took effect
   */
  public record Barrier(
      String file,
      int line,
      String barrier,
      int pairs,
      int tests,
      int effectiveTests,
      @Nullable String whyNone) {}

  /** {@code areas} are the files and folders that must each be tested, under a name for them. */
  Requirements(Evidence evidence, List<PatchScope> patches, Map<String, List<String>> areas) {
    this.evidence = evidence;
    CampaignStats stats = evidence.stats();
    met.add(
        "%d programs and %d reorder tests ran in %d s, and %d of the tests took effect."
            .formatted(
                stats.programs(),
                stats.reorderTests(),
                stats.elapsed().toSeconds(),
                stats.effectiveTests()));
    evidence.seeds().ifPresent(met::add);
    areas.forEach((name, paths) -> checkArea(name, paths, "leave it out of the gate."));
    patches.forEach(this::checkPatch);
    if (unmet.isEmpty() && stats.effectiveTests() == 0) {
      unmet.add(
          "No reordering took effect, so nothing was tested. Allow more --time, or give --seeds in which two calls share memory.");
    }
    if (!unmet.isEmpty() && (evidence.seedsWaiting() || stats.programs() == 0)) {
      unmet.add(
          "The run ended before it had run its first programs or all its seeds. Allow more --time before you try anything else.");
    }
  }

  List<String> met() {
    return met;
  }

  List<String> unmet() {
    return List.copyOf(unmet);
  }

  List<Line> lines() {
    return lines;
  }

  List<Barrier> barriers() {
    return barriers;
  }

  private void checkArea(String name, Collection<String> paths, String wayOut) {
    List<Path> roots = paths.stream().map(path -> Path.of(path).normalize()).toList();
    List<Reach> functions =
        evidence.functions().stream()
            .filter(
                one ->
                    roots.stream()
                        .anyMatch(
                            root ->
                                root.toString().isEmpty() || Path.of(one.file()).startsWith(root)))
            .map(FocusFunction::reach)
            .toList();
    Reach best = functions.stream().reduce(Reach.UNREACHED, Reach::or);
    if (best == Reach.REORDERED) {
      met.add(
          "In %s, calls ran %d of %d functions, and a reordering took effect in %d."
              .formatted(
                  name,
                  functions.stream().filter(Reach::ran).count(),
                  functions.size(),
                  Collections.frequency(functions, best)));
      return;
    }
    String why =
        functions.isEmpty()
            ? "This kernel has no instrumented access there. Turn its code on with --config, or "
                + wayOut
            : switch (best) {
              case UNREACHED ->
                  "No call ran it. Give --seeds that do, and check that --descriptions, --enable and --disable allow such calls.";
              case REACHED ->
                  "Calls ran it, but no two of them shared its memory outside a lock. Give --seeds with two that do. If there are none, "
                      + wayOut;
              default ->
                  "Tests tried, and none took effect. Allow more --time, or give --seeds in which one call reads what another stores there.";
            };
    unmet.add("Nothing was reordered in %s, so it was not tested. %s".formatted(name, why));
  }

  private void checkPatch(PatchScope patch) {
    int ran = 0;
    int accessing = 0;
    for (ChangedLine line : patch.lines()) {
      boolean hasRun = checkLine(patch, line);
      if (line.accessesMemory()) {
        lines.add(new Line(line.file(), line.line(), line.function(), hasRun));
        accessing++;
        ran += hasRun ? 1 : 0;
      }
    }
    met.add(
        "Lines of %s that access or order memory: %d of %d ran."
            .formatted(patch.patch(), ran, accessing));
    patch.removed().forEach(barrier -> checkBarrier(patch, barrier));
    checkArea(
        "the files of " + patch.patch(), patch.files(), "leave --focus-patch out for this patch.");
  }

  private boolean checkLine(PatchScope patch, ChangedLine line) {
    Reach reach = evidence.reach().apply(line.witnesses());
    if (reach.ran()) {
      return true;
    }
    Reach function = evidence.reach().apply(line.functionSites());
    String what = "%s changes %s, ".formatted(patch.patch(), line.place());
    if (line.witnesses().isEmpty()) {
      unmet.add(
          what
              + "and ozz cannot tell whether that ran: this kernel has no instrumented access on or beside that line. If the config leaves it out, turn it on with --config. If not, "
              + WAY_OUT);
    } else if (function.ran()) {
      unmet.add(
          what
              + "which never ran, although its function did. Give --seeds that take this branch. If no program can, "
              + WAY_OUT);
    } else {
      unmet.add(
          "%s changes %s() in %s, which no call ran. Give --seeds that do, and check that --descriptions, --enable and --disable allow such calls."
              .formatted(patch.patch(), line.function(), line.file()));
    }
    return false;
  }

  private void checkBarrier(PatchScope patch, RemovedBarrier removed) {
    ChangedLine where = removed.where();
    Crossings tried = evidence.crossings().apply(removed);
    String what =
        "%s takes %s() out of %s. ".formatted(patch.patch(), removed.name(), where.place());
    String whyNone = null;
    if (tried.effectiveTests() > 0) {
      met.add(
          what
              + "%d tests crossed that place, and %d of them took effect."
                  .formatted(tried.tests(), tried.effectiveTests()));
    } else if (!evidence.reach().apply(where.witnesses()).ran()) {
      whyNone = "no call was seen to run it";
      checkLine(patch, where);
      unmet.add(what + "No test crossed that place: " + whyNone + ".");
    } else if (tried.orderedPairs() > 0 && tried.tests() == 0) {
      whyNone =
          "in each of the %d pairs of calls that use the memory on both sides, a lock or another barrier still orders it"
              .formatted(tried.orderedPairs());
      met.add(what + "No test can cross that place: " + whyNone + ".");
    } else {
      whyNone =
          tried.tests() > 0
              ? "none of the %d tests across it took effect".formatted(tried.tests())
              : "in %d pairs of calls, the other call never used the memory on both sides of it"
                  .formatted(tried.pairs());
      unmet.add(
          what
              + "That was not tested: "
              + whyNone
              + ". Give --seeds that also make the call with the paired barrier. If there is no such call, "
              + WAY_OUT);
    }
    barriers.add(
        new Barrier(
            where.file(),
            where.line(),
            removed.name(),
            tried.pairs(),
            tried.tests(),
            tried.effectiveTests(),
            whyNone));
  }
}
