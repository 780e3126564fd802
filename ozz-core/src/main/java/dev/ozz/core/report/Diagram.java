package dev.ozz.core.report;

import dev.ozz.core.site.Site;
import java.util.List;

/** Lays moments out in one column for each CPU, narrow enough for a mailing list. */
final class Diagram {
  private static final int COLUMN = 38;
  private static final int WIDTH = 78;

  private Diagram() {}

  static String render(String call0, String call1, List<DiagramRow> rows) {
    StringBuilder out = new StringBuilder();
    out.append(sideBySide("CPU 0: " + call0, "CPU 1: " + call1));
    out.append(sideBySide("-".repeat(COLUMN - 2), "-".repeat(COLUMN - 2)));
    for (DiagramRow row : rows) {
      String indent = " ".repeat(row.thread() == 0 ? 0 : COLUMN);
      out.append(indent).append(row.what()).append('\n');
      Site.Frame place = row.place();
      if (place != null) {
        out.append("%s  %s()\n".formatted(indent, place.function()));
        out.append("%s  %s:%d\n".formatted(indent, place.file(), place.line()));
      }
      String source = row.source();
      if (source != null) {
        out.append(shorten(indent + "  | " + source)).append('\n');
      }
    }
    return out.toString();
  }

  private static String sideBySide(String left, String right) {
    return left + " ".repeat(Math.max(1, COLUMN - left.length())) + right + "\n";
  }

  private static String shorten(String line) {
    return line.length() <= WIDTH ? line : line.substring(0, WIDTH - 3) + "...";
  }
}
