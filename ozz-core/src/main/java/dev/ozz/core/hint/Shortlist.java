package dev.ozz.core.hint;

import java.util.List;
import java.util.stream.Stream;

/** Picks the hints of a pair that are worth a test when time is short. */
public final class Shortlist {
  public List<Hint> of(Stream<Hint> ranked, List<PairProfile> profiles) {
    return ranked.filter(hint -> !hint.doubtful()).limit(48).toList();
  }
}
