package dev.ozz.core.gate;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.base.UserFiles;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.MissingBarrier;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The findings that a project already knows, each by its id or by its barrier's function. An id
 * changes with the content of the kernel's patches and with the barrier's line; a function does
 * not.
 */
public record Baseline(Set<String> entries) {
  public static final Baseline EMPTY = new Baseline(Set.of());

  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_SHOWN = 80;
  private static final Pattern ID = Pattern.compile("\\p{XDigit}{12}");
  private static final Pattern PLACE =
      Pattern.compile("(?:\\./)?([\\w./+-]+\\.\\w+) *: *([A-Za-z_]\\w*)(?:\\(\\))?");

  public static Baseline read(Path file) {
    List<String> lines = UserFiles.read(file, "baseline", MAX_BYTES).lines().toList();
    Set<String> entries = new HashSet<>();
    for (int i = 0; i < lines.size(); i++) {
      String entry = lines.get(i).split("#", 2)[0].replaceAll("\\h", " ").strip();
      Matcher place = PLACE.matcher(entry);
      if (place.matches()) {
        entries.add(place.group(1) + ":" + place.group(2));
      } else if (ID.matcher(entry).matches()) {
        entries.add(entry.toLowerCase(Locale.ROOT));
      } else if (!entry.isEmpty()) {
        throw OzzException.badInput(
            "%s:%d: cannot read '%s'. Write FILE:FUNCTION or a finding's id, or # before a comment."
                .formatted(
                    file,
                    i + 1,
                    Text.line(entry.substring(0, Math.min(entry.length(), MAX_SHOWN)))));
      }
    }
    return new Baseline(entries);
  }

  /** The line that lists this barrier. */
  static String entryFor(MissingBarrier missing) {
    return missing.barrier().file() + ":" + missing.barrier().function();
  }

  boolean lists(Finding finding, Set<String> ids) {
    MissingBarrier missing = finding.reordering();
    return ids.stream().anyMatch(entries::contains)
        || (missing != null && entries.contains(entryFor(missing)));
  }
}
