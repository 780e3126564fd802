package dev.ozz.core.source;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One commit or mail of a series.
 *
 * @param diff what {@code git apply} reads, as ISO 8859-1 so that no byte is lost
 * @param reverse whether it is to be undone
 */
record Patch(String name, String diff, boolean reverse) {
  private static final Pattern HEADER = Pattern.compile("(?dm)^(?:diff --git |@@ -\\d|@@@ -\\d)");

  static boolean isIn(String text) {
    return HEADER.matcher(text).find();
  }

  /** The patches that undo {@code series}, in the order to apply them. */
  static List<Patch> reversed(List<Patch> series) {
    List<Patch> undo = new ArrayList<>();
    series.forEach(patch -> undo.add(0, new Patch(patch.name, patch.diff, !patch.reverse)));
    return undo;
  }

  /** The lines that say what changes, without context, numbers, prefixes and signature. */
  Stream<String> essence() {
    Matcher start = Pattern.compile("(?dm)^(?:diff --git |\\+\\+\\+ )").matcher(diff);
    return diff.substring(start.find() ? start.start() : 0)
        .replaceFirst("\n-- \n(?!.*\n[-+ @])(?s:.*)", "")
        .lines()
        .filter(line -> line.matches("(?s)(?:\\+|-(?!-- )|(?:rename|copy) |literal |delta ).*"))
        .map(line -> line.replaceFirst("^\\+\\+\\+ (?:[^\t]*/)?([^\t]*).*", "$1"))
        .map(line -> reverse ? "-R " + line : line);
  }
}
