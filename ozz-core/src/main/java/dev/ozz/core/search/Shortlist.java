package dev.ozz.core.search;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Outlook;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Prospect;
import dev.ozz.core.vm.TestReport;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/**
 * Spends few tests on the hints of a pair that will have no effect. A first round tries each access
 * once. The second tries the other places for a barrier, for those that were really missed.
 */
public final class Shortlist {
  private static final int MAX_HINTS = 48;

  /** Each test runs both calls again, so a pair of long calls gets fewer. */
  private static final int MAX_EVENTS = 400_000;

  private final List<Hint> waiting;
  private final LongSet tried = new LongOpenHashSet();
  private final LongSet missed = new LongOpenHashSet();
  private final List<Hint> futile = new ArrayList<>();
  private int allowance;
  private int rounds;

  /** {@code ranked} are the hints to choose from, best first. */
  public Shortlist(List<Hint> ranked, int allowance) {
    this.waiting = new ArrayList<>(ranked);
    this.allowance = allowance;
  }

  /** How many tests a pair with these profiles gets at a time. */
  public static int allowanceOf(List<PairProfile> profiles) {
    int events =
        profiles.stream()
            .mapToInt(profile -> profile.of(0).events().size() + profile.of(1).events().size())
            .max()
            .orElse(0);
    return Math.max(1, Math.min(MAX_HINTS, MAX_EVENTS / Math.max(1, events)));
  }

  /** The hints to run now, once those before have been recorded. Empty when there are no more. */
  public List<Hint> nextRound() {
    Predicate<Hint> wanted = rounds++ == 0 ? this::triesSomethingNew : this::isPromising;
    List<Hint> round = new ArrayList<>();
    for (Iterator<Hint> hints = waiting.iterator(); hints.hasNext() && allowance > 0; ) {
      Hint hint = hints.next();
      if (wanted.test(hint)) {
        round.add(hint);
        hints.remove();
        allowance--;
      }
    }
    return round;
  }

  public void record(Hint hint, TestReport report) {
    if (report.effective()) {
      report.observed().forEach(one -> missed.add(one.site()));
    } else if (!report.disturbed()) {
      futile.add(hint);
    }
  }

  /** Whether it stopped short of hints that it would have run. */
  public boolean ranOut() {
    return allowance == 0 && !waiting.isEmpty();
  }

  private boolean triesSomethingNew(Hint hint) {
    // Past the profiles, one hint of an access says nothing about the next.
    return tried.addAll(LongArrayList.toList(sites(hint))) || hint.doubtful();
  }

  private boolean isPromising(Hint hint) {
    Prospect prospect = hint.prospect();
    boolean strong = prospect.outlook() == Outlook.SURE && prospect.cyclic();
    return (strong || sites(hint).anyMatch(missed::contains))
        && futile.stream().noneMatch(wider -> wider.subsumes(hint));
  }

  private static LongStream sites(Hint hint) {
    return hint.reordered().stream().mapToLong(one -> one.access().site());
  }
}
