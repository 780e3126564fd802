package dev.ozz.core.fuzz;

import dev.ozz.core.hint.AccessIndex;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.model.Event;
import dev.ozz.core.site.SiteTable;
import it.unimi.dsi.fastutil.HashCommon;

/**
 * A reason to spend time on a pair of calls.
 *
 * @param place a hash of the code on both sides, the same in every program
 * @param function a hash of the function that may lack a barrier
 * @param odds how likely it is to show one, over an ordinary lead
 */
record Lead(long place, long function, double odds) {
  private static final double ODDS_OF_A_WAKER = 8;

  /** Its place is the barrier's, together with the functions that would observe the reordering. */
  static Lead of(Hint hint, SiteTable sites) {
    long observers =
        hint.reordered().stream()
            .mapToLong(Hint.Reordered::partnerSite)
            .distinct()
            .map(site -> functionOf(site, sites))
            .distinct()
            .sum();
    long pivot = hint.pivot().site();
    return new Lead(
        HashCommon.mix(pivot) + observers, functionOf(pivot, sites), hint.prospect().odds());
  }

  /**
   * Marked accesses are the sign of code that is meant to run without a lock.
   *
   * @param writerSleeps if so, a call that reads what it has stored may be the one to wake it
   */
  static Lead of(AccessIndex.Link link, boolean writerSleeps, SiteTable sites) {
    long writer = functionOf(link.store().site(), sites);
    double odds = (link.load().loadsPointer() ? 2 : 1) * oddsOf(link.load()) * oddsOf(link.store());
    return new Lead(
        HashCommon.mix(writer) + functionOf(link.load().site(), sites),
        writer,
        writerSleeps ? ODDS_OF_A_WAKER * odds : odds);
  }

  private static double oddsOf(Event access) {
    return access.order() == Event.Order.PLAIN || access.kind() == Event.Kind.RMW ? 1 : 1.5;
  }

  private static long functionOf(long site, SiteTable sites) {
    return HashCommon.mix(
        (long) sites.find(site).map(one -> one.written().function().hashCode()).orElse(0));
  }
}
