package dev.ozz.core.journal;

/**
 * A run's totals at one moment.
 *
 * @param millis since the run started
 */
public record Sample(
    long millis, long programs, long reorderTests, long effectiveTests, int edges, int corpus) {}
