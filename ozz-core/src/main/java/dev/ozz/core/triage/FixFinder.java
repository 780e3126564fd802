package dev.ozz.core.triage;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.pair.Scenario;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Inserts barriers at run time, weakest first, until the crash is gone. */
final class FixFinder {
  private final Scenario scenario;
  private final List<PairProfile> profiles;
  private final List<Hint> hints;

  /**
   * The outcome for one gap.
   *
   * @param barrier null if none stopped the scenario's crash
   * @param partner a second barrier, without which another hint still causes the crash
   * @param complete whether no hint of the pair causes it once this and its partner are in
   */
  record Fix(Gap gap, @Nullable String barrier, @Nullable Fix partner, boolean complete) {}

  private record Candidate(String name, BarrierOverride.Change change) {}

  /** A barrier that stops one scenario, and a hint that gets past it. */
  private record Partial(Gap gap, String barrier, FailureCheck fixed, Hint survivor) {}

  FixFinder(Scenario scenario, List<PairProfile> profiles) {
    this.scenario = scenario;
    this.profiles = profiles;
    this.hints = Hints.rank(profiles);
  }

  Fix weakest(FailureCheck check, List<Gap> gaps) {
    return weakest(check, scenario, gaps, true);
  }

  private Fix weakest(FailureCheck check, Scenario failing, List<Gap> gaps, boolean seekPartner) {
    Partial partial = null;
    for (Gap gap : gaps) {
      for (Candidate candidate : candidates(gap.kind())) {
        FailureCheck fixed =
            check.inserting(new BarrierOverride(gap.nextSite(), candidate.change()));
        if (fixed.fails(failing)) {
          continue;
        }
        Optional<Hint> survivor = fixed.first(hints, hint -> scenario.with(hint.plan()));
        if (survivor.isEmpty()) {
          return new Fix(gap, candidate.name(), null, true);
        }
        if (partial == null) {
          partial = new Partial(gap, candidate.name(), fixed, survivor.get());
        }
      }
    }
    if (partial == null) {
      return new Fix(gaps.get(0), null, null, false);
    }
    Fix partner = seekPartner ? partnerOf(partial) : null;
    return new Fix(
        partial.gap(), partial.barrier(), partner, partner != null && partner.complete());
  }

  private Fix partnerOf(Partial partial) {
    FailureCheck check = partial.fixed();
    Scenario failing = new Reducer(check).fewerRequests(scenario.with(partial.survivor().plan()));
    GapFinder.Located located = new GapFinder(check, failing).locate(profiles);
    return weakest(check, located.scenario(), located.gaps(), false);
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
