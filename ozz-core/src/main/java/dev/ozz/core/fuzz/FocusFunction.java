package dev.ozz.core.fuzz;

/** A function in focus that accesses memory. */
public record FocusFunction(String file, String function, Reach reach) {}
