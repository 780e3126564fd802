package dev.ozz.core.triage;

import dev.ozz.core.patch.SourceOutline;
import dev.ozz.core.site.Site;
import dev.ozz.core.source.SourceFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The statements at a kernel's source lines. */
final class SourceStatements {
  /** A longer statement is a macro's whole body, or a table. */
  private static final int MAX_LINES = 6;

  private final SourceFiles source;
  private final Map<String, SourceOutline> outlines = new HashMap<>();

  SourceStatements(SourceFiles source) {
    this.source = source;
  }

  /** Nothing can stand after such a line. */
  boolean returnsAt(Site.Frame place) {
    return at(place).filter(SourceOutline.Statement::returns).isPresent();
  }

  /** The whole statement, on one line. */
  Optional<String> textAt(Site.Frame place) {
    Optional<SourceOutline.Statement> whole =
        at(place).filter(one -> one.last() - one.first() < MAX_LINES);
    int first = whole.map(SourceOutline.Statement::first).orElse(place.line());
    int last = whole.map(SourceOutline.Statement::last).orElse(place.line());
    return source
        .lines(place.file())
        .filter(lines -> first >= 1 && last <= lines.size())
        .map(
            lines ->
                String.join(" ", lines.subList(first - 1, last)).strip().replaceAll("\\s+", " "));
  }

  private Optional<SourceOutline.Statement> at(Site.Frame place) {
    return outlines
        .computeIfAbsent(
            place.file(), file -> new SourceOutline(source.lines(file).orElse(List.of())))
        .at(place.line());
  }
}
