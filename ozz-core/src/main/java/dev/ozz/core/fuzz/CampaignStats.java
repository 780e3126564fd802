package dev.ozz.core.fuzz;

import dev.ozz.core.journal.Sample;
import dev.ozz.core.workdir.FindingFolder;
import java.time.Duration;
import java.util.List;

/**
 * How far a campaign has got.
 *
 * @param programs programs run in order
 * @param effectiveTests reorder tests in which the switch fired and a reordering took effect
 * @param distinctReorderings the (reordered, passed, observing) triples of sites in those tests
 * @param edges KCOV edges that a rerun confirmed
 * @param imported programs that other processes found while this one ran, and that it ran too
 */
public record CampaignStats(
    Duration elapsed,
    long programs,
    long reorderTests,
    long effectiveTests,
    int distinctReorderings,
    int edges,
    int corpus,
    List<FindingFolder> findings,
    long imported) {
  Sample sample() {
    return new Sample(elapsed.toMillis(), programs, reorderTests, effectiveTests, edges, corpus);
  }
}
