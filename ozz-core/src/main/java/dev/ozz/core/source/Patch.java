package dev.ozz.core.source;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One commit or mail of a series. Its text is held as ISO 8859-1, so that no byte is lost. */
record Patch(String name, List<FileDiff> diffs) {
  /** The patches that undo {@code series}, in the order to apply them. */
  static List<Patch> reversed(List<Patch> series) {
    return backwards(series.stream().map(Patch::reversed).toList());
  }

  private Patch reversed() {
    return new Patch(name, backwards(diffs.stream().map(FileDiff::reversed).toList()));
  }

  private static <T> List<T> backwards(List<T> list) {
    List<T> copy = new ArrayList<>(list);
    Collections.reverse(copy);
    return copy;
  }
}
