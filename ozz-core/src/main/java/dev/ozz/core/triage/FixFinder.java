package dev.ozz.core.triage;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.Job;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Inserts barriers at run time, weakest first, until the crash is gone. */
final class FixFinder {
  private final Probe probe;
  private final Scenario scenario;
  private final List<Plan> hints;

  /**
   * The outcome for one gap.
   *
   * @param barrier null if none stopped the scenario's crash
   * @param complete whether it also stopped every other hint of the pair from causing it
   */
  record Fix(Gap gap, @Nullable String barrier, boolean complete) {}

  private record Candidate(String name, BarrierOverride.Change change) {}

  FixFinder(Probe probe, Scenario scenario, List<PairProfile> profiles) {
    this.probe = probe;
    this.scenario = scenario;
    this.hints = Hints.rank(profiles).stream().map(Hint::plan).toList();
  }

  Fix weakest(List<Gap> gaps) {
    Fix best = new Fix(gaps.get(0), null, false);
    for (Gap gap : gaps) {
      for (Candidate candidate : candidates(gap.kind())) {
        List<BarrierOverride> inserted =
            List.of(new BarrierOverride(gap.nextSite(), candidate.change()));
        if (probe.crashes(scenario.job().overriding(inserted))) {
          continue;
        }
        List<Job> others =
            scenario.pair().jobs(hints).stream().map(job -> job.overriding(inserted)).toList();
        if (!probe.crashesAny(others)) {
          return new Fix(gap, candidate.name(), true);
        }
        if (best.barrier() == null) {
          best = new Fix(gap, candidate.name(), false);
        }
      }
    }
    return best;
  }

  private static List<Candidate> candidates(ReorderKind kind) {
    Candidate full = new Candidate("smp_mb()", BarrierOverride.Change.INSERT_MB);
    return switch (kind) {
      case STORE_STORE ->
          List.of(new Candidate("smp_wmb()", BarrierOverride.Change.INSERT_WMB), full);
      case LOAD_LOAD ->
          List.of(new Candidate("smp_rmb()", BarrierOverride.Change.INSERT_RMB), full);
      case STORE_LOAD -> List.of(full);
    };
  }
}
