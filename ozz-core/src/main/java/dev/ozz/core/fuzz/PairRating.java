package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.site.SiteTable;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a pair and its hints are worth, by what the campaign has tested so far. */
final class PairRating {
  /** Each job takes as long as this many events, apart from its pair. */
  private static final double EVENTS_OF_A_JOB = 2000;

  private static final int MAX_LEADS = 8;

  private final SiteTable sites;
  private final FollowedLeads followed = new FollowedLeads();
  private final PairYields yields = new PairYields();

  /** Of some hints, those to run now, best first, and those that are to wait. */
  record Choice(List<Hint> now, List<Hint> later) {}

  PairRating(SiteTable sites) {
    this.sites = sites;
  }

  /**
   * The time of a job with these calls, over the least. That of their program counts for less than
   * their events, since new code is slow only the first time that it runs.
   */
  static double costOf(double ofProgram, Trace... calls) {
    int events = Stream.of(calls).mapToInt(call -> call.events().size()).sum();
    return Math.sqrt(ofProgram) * (1 + events / EVENTS_OF_A_JOB);
  }

  /** A pair with no leads has only the number of its new ways to talk to go by. */
  double worthOf(CallPair pair, List<Lead> leads, IntSupplier newWays) {
    return (leads.isEmpty() ? Math.log1p(newWays.getAsInt()) : followed.worthOf(leads))
        * yields.of(PairYields.Key.of(pair));
  }

  List<Lead> bestLeadsOf(List<Hint> hints) {
    List<Lead> leads = leadsOf(hints);
    return followed.choose(leads, 0, MAX_LEADS).stream().map(leads::get).toList();
  }

  /** See {@link FollowedLeads#choose}. */
  Choice choose(List<Hint> hints, double bar, int most) {
    List<Integer> chosen = followed.choose(leadsOf(hints), bar, most);
    return new Choice(
        chosen.stream().map(hints::get).toList(),
        IntStream.range(0, hints.size())
            .filter(index -> !chosen.contains(index))
            .mapToObj(hints::get)
            .toList());
  }

  void tested(CallPair pair, List<Hint> hints, boolean gaveNews) {
    yields.record(PairYields.Key.of(pair), gaveNews);
    leadsOf(hints).forEach(followed::add);
  }

  private List<Lead> leadsOf(List<Hint> hints) {
    return hints.stream().map(hint -> Lead.of(hint, sites)).toList();
  }
}
