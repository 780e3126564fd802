package dev.ozz.core.fuzz;

import dev.ozz.core.patch.RemovedBarrier;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a campaign has tested.
 *
 * @param functions empty if it had no focus
 * @param reach how far the furthest of some sites in focus has got
 * @param seedsWaiting whether it ended before each of the user's seeds had run once
 * @param seeds a sentence on the user's seeds, if there were any
 */
public record Evidence(
    CampaignStats stats,
    List<FocusFunction> functions,
    Function<LongSet, Reach> reach,
    Function<RemovedBarrier, Crossings> crossings,
    boolean seedsWaiting,
    Optional<String> seeds) {}
