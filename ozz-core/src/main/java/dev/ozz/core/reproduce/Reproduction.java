package dev.ozz.core.reproduce;

import dev.ozz.core.workdir.FindingFolder;
import java.util.List;
import java.util.Locale;

/**
 * The answer of {@code ozz reproduce}.
 *
 * @param tests reorder tests run, leaving out those of triage
 * @param testsInPair those of them that ran the two calls that crashed
 * @param otherCrashes the titles of crashes that are not the finding's, and count for nothing
 * @param hintRank the place of the hint that crashed among its pair's, from 1; 0 if none did
 */
public record Reproduction(
    Outcome outcome,
    int runs,
    int hits,
    long tests,
    long testsInPair,
    List<FindingFolder> findings,
    List<String> otherCrashes,
    int hintRank) {
  public Reproduction(
      Outcome outcome,
      int runs,
      int hits,
      long tests,
      long testsInPair,
      List<FindingFolder> findings,
      List<String> otherCrashes) {
    this(outcome, runs, hits, tests, testsInPair, findings, otherCrashes, 0);
  }

  /** A quiet run means something only if the code in question ran. */
  public enum Outcome {
    REPRODUCED,
    NOT_REPRODUCED,
    NOT_REACHED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }
}
