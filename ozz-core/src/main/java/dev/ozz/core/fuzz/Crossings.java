package dev.ozz.core.fuzz;

/**
 * What has been tried across a barrier that a patch removes.
 *
 * @param pairs the pairs of calls that were profiled for it
 * @param orderedPairs those that use the memory on both sides of it, and still gave no test: a lock
 *     or another barrier orders it
 * @param tests reorder tests that moved an access across its place
 * @param effectiveTests those in which a load really missed a store
 */
public record Crossings(int pairs, int orderedPairs, int tests, int effectiveTests) {
  public static final Crossings NONE = new Crossings(0, 0, 0, 0);

  Crossings plus(Crossings more) {
    return new Crossings(
        pairs + more.pairs,
        orderedPairs + more.orderedPairs,
        tests + more.tests,
        effectiveTests + more.effectiveTests);
  }
}
