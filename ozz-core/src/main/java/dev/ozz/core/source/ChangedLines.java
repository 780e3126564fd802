package dev.ozz.core.source;

/**
 * Lines that a patch added or changed, from 1 and inclusive, in the tree that holds the patch.
 * Where it only removed lines, these are the two on either side.
 */
public record ChangedLines(String file, int first, int last) {}
