package dev.ozz.core.source;

import java.util.List;
import java.util.OptionalInt;

/**
 * One run of lines that a patch changed, in the tree that holds the patch.
 *
 * @param first the first line that it added, from 1; if it added none, the line after the removed
 * @param added how many lines it added
 * @param removed the text of the lines that stood there before
 */
public record ChangedLines(String file, int first, int added, List<String> removed) {
  public boolean contains(int line) {
    return line >= first && line < first + added;
  }

  /**
   * Where a line of the old file is now, given all its changes in order. Empty if it was changed.
   */
  public static OptionalInt newNumberOf(int oldLine, List<ChangedLines> changes) {
    int line = oldLine;
    for (ChangedLines change : changes) {
      if (line >= change.first + change.removed.size()) {
        line += change.added - change.removed.size();
      } else if (line >= change.first) {
        return OptionalInt.empty();
      }
    }
    return OptionalInt.of(line);
  }
}
