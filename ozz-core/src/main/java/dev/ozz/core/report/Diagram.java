package dev.ozz.core.report;

import dev.ozz.core.site.Site;
import java.util.List;
import java.util.Optional;
import org.apache.commons.text.WordUtils;

/** Lays moments out in one column for each CPU, narrow enough for a mailing list. */
public final class Diagram {
  private static final int COLUMN = 34;
  private static final int WIDTH = 74;
  private static final int LEFT_WIDTH = 60;

  private Diagram() {}

  /** Empty unless the finding has two threads. */
  public static Optional<String> of(Finding finding) {
    return Optional.of(finding.threadNames())
        .filter(threads -> threads.size() == 2)
        .map(two -> render(two.get(0).heading(), two.get(1).heading(), finding.diagram()));
  }

  private static String render(String call0, String call1, List<DiagramRow> rows) {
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
        String margin = indent + "  | ";
        int room = (row.thread() == 0 ? LEFT_WIDTH : WIDTH) - margin.length();
        out.append(margin)
            .append(WordUtils.wrap(source, room, "\n" + margin + "  ", false))
            .append('\n');
      }
    }
    return out.toString();
  }

  private static String sideBySide(String left, String right) {
    return left + " ".repeat(Math.max(1, COLUMN - left.length())) + right + "\n";
  }
}
