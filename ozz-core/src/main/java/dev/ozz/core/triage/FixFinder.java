package dev.ozz.core.triage;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.ProgramOrder;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.pair.Scenario;
import dev.ozz.core.pattern.Cycle;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.site.SiteTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Puts barriers in at run time, weakest first, until the crash is gone and both sides are ordered.
 */
final class FixFinder {
  private final Scenario scenario;
  private final List<PairProfile> profiles;
  private final SiteTable sites;
  private final Predicate<Event> returned;
  private final List<Hint> hints;

  /**
   * The outcome for one gap.
   *
   * @param remedy null if none stopped the scenario's crash
   * @param partner a second barrier, without which another hint still causes the crash
   * @param complete whether no hint of the pair causes it once this and its partner are in
   * @param inferred whether no test needed this partner, which the memory model does
   */
  record Fix(
      Gap gap,
      @Nullable Remedy remedy,
      @Nullable Fix partner,
      boolean complete,
      boolean inferred) {}

  /** A barrier that stops one scenario, and a hint that gets past it. */
  private record Partial(Gap gap, Remedy remedy, FailureCheck fixed, Hint survivor) {}

  FixFinder(
      Scenario scenario, List<PairProfile> profiles, SiteTable sites, Predicate<Event> returned) {
    this.returned = returned;
    this.scenario = scenario;
    this.profiles = profiles;
    this.sites = sites;
    this.hints = Hints.rank(profiles);
  }

  Fix weakest(FailureCheck check, List<Gap> gaps) {
    return weakest(check, scenario, gaps, true);
  }

  private Fix weakest(FailureCheck check, Scenario failing, List<Gap> gaps, boolean seekPartner) {
    PairProfile run = check.profileOf(failing);
    Partial partial = null;
    for (Gap gap : gaps) {
      Optional<Cycle> cycle = gap.cycleIn(run, failing.plan());
      for (Remedy remedy : Remedy.of(gap, cycle.map(Cycle::link).orElse(null), sites, returned)) {
        FailureCheck fixed = check.inserting(remedy.override());
        if (fixed.fails(failing)) {
          continue;
        }
        Optional<Hint> survivor = fixed.first(hints, hint -> scenario.with(hint.plan()));
        if (survivor.isEmpty()) {
          Fix partner =
              cycle
                  .filter(one -> seekPartner)
                  .flatMap(one -> unorderedSide(one, gap, run))
                  .orElse(null);
          return new Fix(gap, remedy, partner, true, false);
        }
        if (partial == null) {
          partial = new Partial(gap, remedy, fixed, survivor.get());
        }
      }
    }
    if (partial == null) {
      return new Fix(gaps.get(0), null, null, false, false);
    }
    Fix partner = seekPartner ? partnerOf(partial) : null;
    return new Fix(
        partial.gap(), partial.remedy(), partner, partner != null && partner.complete(), false);
  }

  private Fix partnerOf(Partial partial) {
    FailureCheck check = partial.fixed();
    Scenario failing = new Reducer(check).smallerPlan(scenario.with(partial.survivor().plan()));
    GapFinder.Located located = new GapFinder(check, failing).locate(profiles);
    return weakest(check, located.scenario(), located.gaps(), false);
  }

  /**
   * No test can reorder some accesses, such as those in assembly. They need a barrier all the same.
   */
  private Optional<Fix> unorderedSide(Cycle cycle, Gap own, PairProfile run) {
    // There the other thread stands for user space, whose barriers no patch of the kernel can add.
    if (readsUserMemory(cycle.link())) {
      return Optional.empty();
    }
    int thread = 1 - own.thread();
    List<Event> events = run.of(thread).events();
    for (Cycle.Crossing crossing : cycle.crossings()) {
      Event partner = crossing.partner();
      if (partner == null) {
        continue;
      }
      boolean linkFirst = own.kind() != ReorderKind.LOAD_LOAD;
      Event earlier = linkFirst ? cycle.link() : partner;
      Event later = linkFirst ? partner : cycle.link();
      ReorderKind kind = ReorderKind.of(!earlier.returnsValue() || !linkFirst, later.writes());
      if (!ProgramOrder.holds(events, earlier, later, kind)) {
        Gap gap = new Gap(kind, thread, earlier, later, List.of(), List.of());
        return Optional.of(
            new Fix(gap, Remedy.of(gap, cycle.pivot(), sites, returned).get(0), null, true, true));
      }
    }
    return Optional.empty();
  }

  private boolean readsUserMemory(Event access) {
    return access.reads()
        && SiteName.of(access.site(), sites)
            .isWithin(name -> name.startsWith("instrument_copy_from_user"));
  }
}
