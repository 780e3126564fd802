package dev.ozz.core.gate;

import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.ChangedLines;
import dev.ozz.core.source.SourceFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A function whose body a patch changes.
 *
 * @param line where its body opens
 * @param name empty if the kernel has no site in it: it is not compiled, or touches no memory
 */
public record ChangedFunction(String file, int line, Optional<String> name) {
  /** A body is known by the kernel's style, which puts both its braces in the first column. */
  public static List<ChangedFunction> among(
      List<ChangedLines> changes, SourceFiles source, SiteTable sites) {
    List<ChangedFunction> functions = new ArrayList<>();
    for (String file : changes.stream().map(ChangedLines::file).distinct().toList()) {
      List<String> lines = source.lines(file).orElse(List.of());
      int open = 0;
      for (int line = 1; line <= lines.size(); line++) {
        String text = lines.get(line - 1);
        if (text.startsWith("{") && open == 0) {
          open = line;
        }
        if (open > 0 && (text.startsWith("}") || (open == line && text.contains("}")))) {
          ChangedLines body = new ChangedLines(file, open, line);
          if (changes.stream().anyMatch(change -> overlap(change, body))) {
            functions.add(new ChangedFunction(file, open, nameOf(body, sites)));
          }
          open = 0;
        }
      }
    }
    return functions;
  }

  /** The braces do not count, since they also border on whatever was removed beside them. */
  private static boolean overlap(ChangedLines change, ChangedLines body) {
    return change.file().equals(body.file())
        && change.last() > body.first()
        && change.first() < body.last();
  }

  private static Optional<String> nameOf(ChangedLines body, SiteTable sites) {
    return sites
        .inFile(body.file())
        .flatMap(site -> site.frames().stream())
        .filter(frame -> frame.file().equals(body.file()))
        .filter(frame -> frame.line() >= body.first() && frame.line() <= body.last())
        .map(Site.Frame::function)
        .findFirst();
  }
}
