package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.stream.Stream;

/**
 * The sites that have turned out to touch only what belongs to their CPU. Calls that run in order
 * seem to talk through those, and then share nothing as a pair, so profiling it would be in vain.
 */
final class LocalSites {
  private final LongSet local = new LongOpenHashSet();
  private final LongSet shared = new LongOpenHashSet();

  synchronized boolean contains(long site) {
    return local.contains(site) && !shared.contains(site);
  }

  /** Compares the sites that a pair shared when it ran in order with its own profiles. */
  synchronized void learn(LongSet sharedOnOneCpu, List<PairProfile> profiles) {
    for (PairProfile profile : profiles) {
      shared.addAll(Moves.sharedOnOneCpu(profile.of(0), profile.of(1)));
    }
    for (PairProfile profile : profiles) {
      Stream.concat(profile.of(0).events().stream(), profile.of(1).events().stream())
          .mapToLong(Event::site)
          .filter(sharedOnOneCpu::contains)
          .forEach(local::add);
    }
  }
}
