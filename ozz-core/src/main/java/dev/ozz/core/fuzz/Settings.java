package dev.ozz.core.fuzz;

import dev.ozz.syzlang.select.CallSelection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a campaign is to do.
 *
 * @param time how long to look for crashes; the triage of the last may take longer
 * @param deadline when to stop whatever is going on, counted from the campaign's start
 * @param resume whether to start from what the work directory holds
 */
public record Settings(
    CallSelection calls,
    List<Seed> seeds,
    Focus focus,
    long randomSeed,
    Optional<Duration> time,
    Optional<Duration> deadline,
    boolean stopOnFinding,
    boolean resume) {}
