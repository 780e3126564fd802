package dev.ozz.core.reproduce;

import dev.ozz.core.workdir.FindingFolder;
import java.util.List;
import java.util.Locale;

/**
 * The answer of {@code ozz reproduce}.
 *
 * @param tests reorder tests run, leaving out those of triage
 * @param testsInPair those of them that ran the two calls that failed
 * @param hintRank the place of the hint that failed among its pair's, from 1; 0 if none did
 * @param findings the one that the other figures are about comes first
 * @param otherCrashes the titles of crashes that are not those of the finding that was replayed
 */
public record Reproduction(
    Outcome outcome,
    int runs,
    int hits,
    long tests,
    long testsInPair,
    int hintRank,
    List<FindingFolder> findings,
    List<String> otherCrashes) {
  /**
   * A quiet run means something only if the code in question ran, and the search came to its end.
   */
  public enum Outcome {
    REPRODUCED,
    NOT_REPRODUCED,
    NOT_REACHED,
    /** The finding's failure did not come back, but the kernel crashed in another way. */
    OTHER_CRASH,
    TIMED_OUT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }
}
