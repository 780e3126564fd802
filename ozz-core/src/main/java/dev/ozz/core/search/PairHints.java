package dev.ozz.core.search;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.pair.CallPair;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A pair of calls with its ranked hints, of which there is at least one. */
public record PairHints(CallPair pair, List<Hint> hints) {
  /** Those whose calls can run in any order come first, and then those with the best hint. */
  public static final Comparator<PairHints> RANK =
      Comparator.comparing((PairHints one) -> one.pair.passesResources())
          .thenComparing(one -> one.hints.get(0).prospect());

  /** Empty if there are no hints. */
  public static Optional<PairHints> of(CallPair pair, List<Hint> hints) {
    return hints.isEmpty() ? Optional.empty() : Optional.of(new PairHints(pair, hints));
  }
}
