package dev.ozz.core.fix;

import java.util.List;

/**
 * New lines for some of a file's.
 *
 * @param first the first line that is replaced, from 1
 * @param removed how many are
 */
record Edit(int first, int removed, List<String> lines) {
  boolean overlaps(Edit other) {
    return first < other.first + other.removed && other.first < first + removed;
  }
}
