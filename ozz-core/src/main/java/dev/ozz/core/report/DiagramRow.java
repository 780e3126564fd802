package dev.ozz.core.report;

import dev.ozz.core.site.Site;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a finding's two-column diagram.
 *
 * @param source the statement at {@code place}
 */
public record DiagramRow(
    int thread, String what, Site.@Nullable Frame place, @Nullable String source) {
  /** Whether this row stands for the missing barrier. */
  public boolean marksGap() {
    return place == null && what.startsWith("/*");
  }

  public boolean quotes(String file) {
    return place != null && source != null && place.file().equals(file);
  }

  /** False if the row's line in this text of {@code file} is not the one that it quotes. */
  public boolean agreesWith(String file, List<String> text) {
    if (place == null || source == null || !quotes(file)) {
      return true;
    }
    String line =
        place.line() >= 1 && place.line() <= text.size()
            ? text.get(place.line() - 1).replaceAll("\\s", "")
            : "";
    String quoted = source.replaceAll("\\s", "");
    return line.equals(quoted) || (line.matches(".*\\w.*") && quoted.contains(line));
  }
}
