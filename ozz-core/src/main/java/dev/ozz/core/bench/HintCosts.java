package dev.ozz.core.bench;

import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;

/** How the cost of working out hints grows with the length of the calls. */
public final class HintCosts {
  private static final int SHORT = 10_000;
  private static final int LONG = 100_000;
  private static final int SITES = 300;
  private static final int ACCESSES_PER_BARRIER = 50;

  private HintCosts() {}

  /** The time for two calls of 100,000 accesses over that for two of 10,000. All are shared. */
  public static GuestCosts.Spread growth(int samples) {
    millis(LONG);
    // Ten short pairs are as much work as one long, and so meet as much garbage collection.
    return GuestCosts.Spread.of(
        samples,
        () ->
            millis(LONG)
                / DoubleStream.generate(() -> millis(SHORT))
                    .limit(LONG / SHORT)
                    .average()
                    .orElseThrow());
  }

  private static double millis(int accesses) {
    List<Event> writer = call(Event.Kind.STORE, 1, accesses);
    List<Event> reader = call(Event.Kind.LOAD, 1 + 2 * SITES, accesses);
    return GuestCosts.millis(
        () -> Hints.rank(List.of(new PairProfile(0, new Trace(writer), new Trace(reader)))));
  }

  private static List<Event> call(Event.Kind kind, int firstSite, int accesses) {
    long barrier = Event.word(site(firstSite + SITES), Event.Kind.BARRIER, Event.Order.FULL);
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < accesses; i++) {
      long word = Event.word(site(firstSite + i % SITES), kind, Event.Order.PLAIN);
      events.add(new Event(word, 1 + i / SITES, (long) Long.BYTES * i, Long.BYTES));
      if (i % ACCESSES_PER_BARRIER == 0) {
        events.add(new Event(barrier, 1 + i / ACCESSES_PER_BARRIER, 0, 0));
      }
    }
    return events;
  }

  /** Real ids are hashes. */
  private static long site(int number) {
    return Event.siteOf(HashCommon.mix((long) number));
  }
}
