package dev.ozz.core.fuzz;

import dev.ozz.core.pair.CallPair;
import dev.ozz.core.report.ThreadName;
import java.util.List;
import java.util.Objects;

/**
 * How often pairs have kept their promise of a new reordering. A run in order cannot show that an
 * RCU callback will never overlap with a reader, or that one call will not find the other's object.
 */
final class PairYields {
  /** What a turn in vain leaves of the worth of all pairs of the same two calls. */
  private static final double AFTER_A_MISS = 0.4;

  private final VisitCounts turnsOfKind = new VisitCounts();
  private final VisitCounts hitsOfKind = new VisitCounts();
  private final VisitCounts missesInARow = new VisitCounts();

  /** Names a pair by the kinds of its threads, and by their calls or functions. */
  record Key(long kinds, long names) {
    static Key of(CallPair pair) {
      List<ThreadName> threads =
          pair.threads().stream()
              .map(one -> ThreadName.of(pair.program().nameOf(one.call()), one.piece()))
              .toList();
      return new Key(
          Objects.hash(
              threads.stream().map(one -> one.kind().name()).toList(), pair.passesResources()),
          threads.stream().map(ThreadName::name).toList().hashCode());
    }
  }

  void record(Key pair, boolean hit) {
    turnsOfKind.add(pair.kinds());
    if (hit) {
      hitsOfKind.add(pair.kinds());
      missesInARow.clear(pair.names());
    } else {
      missesInARow.add(pair.names());
    }
  }

  /** From 0 to 1, and 1 for a pair of which nothing is known. */
  double of(Key pair) {
    return (hitsOfKind.of(pair.kinds()) + 1.0)
        / (turnsOfKind.of(pair.kinds()) + 1.0)
        * Math.pow(AFTER_A_MISS, missesInARow.of(pair.names()));
  }
}
