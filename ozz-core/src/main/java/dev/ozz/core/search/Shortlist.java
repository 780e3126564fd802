package dev.ozz.core.search;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Outlook;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Prospect;
import dev.ozz.core.vm.TestReport;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Spends few tests on the hints of a pair that will have no effect. It tries each access once, and
 * the other places for a barrier only for those that were really missed. Each round is twice as
 * large as the last, and one without effect is the last.
 */
public final class Shortlist {
  private static final int MAX_HINTS = 48;
  private static final int FIRST_ROUND = 3;

  /** Each test runs both calls again, so a pair of long calls gets fewer. */
  private static final int MAX_EVENTS = 400_000;

  private final List<Hint> waiting;
  private final LongSet tried = new LongOpenHashSet();
  private final LongSet missed = new LongOpenHashSet();
  private final List<Hint> futile = new ArrayList<>();
  private int allowance;
  private int roundSize = FIRST_ROUND;
  private boolean goesOn = true;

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
    int size = goesOn ? Math.min(roundSize, allowance) : 0;
    List<Hint> round = new ArrayList<>();
    for (Iterator<Hint> hints = waiting.iterator(); hints.hasNext() && round.size() < size; ) {
      Hint hint = hints.next();
      if (triesSomethingNew(hint) || (roundSize > FIRST_ROUND && isPromising(hint))) {
        round.add(hint);
        sites(hint).forEach(tried::add);
        hints.remove();
      }
    }
    allowance -= round.size();
    roundSize *= 2;
    goesOn = false;
    return round;
  }

  public void record(Hint hint, TestReport report) {
    if (report.effective()) {
      goesOn = true;
      report.observed().forEach(one -> missed.add(one.site()));
    } else if (!report.disturbed()) {
      futile.add(hint);
    }
  }

  /** The hints that it has stopped short of, and would have run. */
  public List<Hint> left() {
    return waiting.stream().filter(hint -> triesSomethingNew(hint) || isPromising(hint)).toList();
  }

  private boolean triesSomethingNew(Hint hint) {
    return !sites(hint).allMatch(tried::contains);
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
