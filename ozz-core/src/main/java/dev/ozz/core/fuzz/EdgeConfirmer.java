package dev.ozz.core.fuzz;

import dev.ozz.core.vm.CallResult;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the edges of a run that are new, and keeps those that a second run shows again. */
final class EdgeConfirmer {
  private final InOrderRuns runs;
  private final Coverage coverage;
  private final CoverageGains gains;
  private final FocusMap focusMap;

  EdgeConfirmer(InOrderRuns runs, Coverage coverage, CoverageGains gains, FocusMap focusMap) {
    this.runs = runs;
    this.coverage = coverage;
    this.gains = gains;
    this.focusMap = focusMap;
  }

  List<AdmissionQueue.Discovery> newsOf(InOrderRuns.Run run) {
    Program program = run.program();
    gains.ran(program);
    List<IntSet> claims = new ArrayList<>();
    int needed = 0;
    for (int call = 0; call < program.size(); call++) {
      // Without the later call that woke it, the program that is kept would not have its edges.
      boolean woken = run.result().call(call).status() == CallResult.Status.BLOCKED;
      claims.add(coverage.claim(woken ? IntList.of() : run.edges(call)));
      needed = claims.get(call).isEmpty() ? needed : call + 1;
    }
    boolean hurried = run.hurried() || !anyOfPieces(claims, run);
    Optional<InOrderRuns.Run> rerun =
        needed == 0
            ? Optional.empty()
            : runs.run(program.prefix(needed), InOrderRuns.forEdges(hurried));
    List<AdmissionQueue.Discovery> found = new ArrayList<>();
    for (int call = 0; call < needed; call++) {
      IntList again = rerun.isPresent() ? rerun.get().edges(call) : IntList.of();
      IntSet stable = coverage.confirm(claims.get(call), again);
      if (!stable.isEmpty()) {
        AdmissionQueue.Discovery discovery =
            new AdmissionQueue.Discovery(
                program.prefix(call + 1),
                stable,
                run.result().call(call).errno() != 0,
                focusMap.calls().contains(run.syscall(call)),
                rerun.orElseThrow().cost(),
                hurried);
        gains.found(run.syscall(call), discovery.credit());
        found.add(discovery);
      }
    }
    return found;
  }

  private static boolean anyOfPieces(List<IntSet> claims, InOrderRuns.Run run) {
    return claims.stream()
        .filter(claimed -> !claimed.isEmpty())
        .anyMatch(
            claimed ->
                run.result().deferred().pieces().stream()
                    .anyMatch(piece -> piece.edges().intStream().anyMatch(claimed::contains)));
  }
}
