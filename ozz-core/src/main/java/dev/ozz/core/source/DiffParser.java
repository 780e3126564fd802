package dev.ozz.core.source;

import dev.ozz.core.base.OzzException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the unified diffs in a text, and passes over the prose around them. */
final class DiffParser {
  private static final Pattern HUNK =
      Pattern.compile("@@ -(\\d{1,9})(?:,(\\d{1,9}))? \\+(\\d{1,9})(?:,(\\d{1,9}))? @@.*");

  private final String name;
  private final List<String> lines;
  private final Predicate<String> exists;
  private final List<FileDiff> diffs = new ArrayList<>();
  private int next;

  private DiffParser(String name, String text, Predicate<String> exists) {
    this.name = name;
    this.lines = text.lines().toList();
    this.exists = exists;
  }

  /** {@code exists} tells the tree's files and folders, to see which paths carry a prefix. */
  static List<FileDiff> parse(String name, String text, Predicate<String> exists) {
    DiffParser parser = new DiffParser(name, text, exists);
    while (parser.next < parser.lines.size()) {
      parser.step();
    }
    return parser.diffs;
  }

  private void step() {
    if (at(0, "rename from ") && at(1, "rename to ")) {
      String from = inside(take().substring("rename from ".length()).strip());
      String to = inside(take().substring("rename to ".length()).strip());
      next += at(0, "index ") ? 1 : 0;
      next += atFileHeader() ? 2 : 0;
      diffs.add(new FileDiff(from, to, hunks()));
    } else if (atFileHeader()) {
      String from = path(take());
      String to = path(take());
      // Outside a rename, two names are one file: `diff -u x.c.orig x.c`.
      boolean both = !from.equals(FileDiff.ABSENT) && !to.equals(FileDiff.ABSENT);
      String file = exists.test(to) || !exists.test(from) ? to : from;
      diffs.add(both ? new FileDiff(file, file, hunks()) : new FileDiff(from, to, hunks()));
    } else if (at(0, "GIT binary patch") || at(0, "@@@ ") || at(0, "copy from ")) {
      throw fault("binary, merge and copy diffs are not supported");
    } else if (HUNK.matcher(lines.get(next)).matches()) {
      throw fault("this hunk follows no file header, or the hunk before it has the wrong length");
    } else {
      next++;
    }
  }

  private boolean atFileHeader() {
    return at(0, "--- ") && at(1, "+++ ");
  }

  private boolean at(int ahead, String prefix) {
    return next + ahead < lines.size() && lines.get(next + ahead).startsWith(prefix);
  }

  private String take() {
    return lines.get(next++);
  }

  private String path(String header) {
    String path = header.substring("--- ".length()).split("\t", 2)[0].strip();
    if (path.equals(FileDiff.ABSENT)) {
      return path;
    }
    int slash = path.indexOf('/');
    boolean prefixed =
        slash > 0 && (path.startsWith("./") || !exists.test(path.substring(0, slash)));
    return inside(prefixed ? path.substring(slash + 1) : path);
  }

  private String inside(String path) {
    if (!SourceFolder.staysInside(path)) {
      throw fault("the path " + path + " is outside the kernel tree");
    }
    return path;
  }

  private List<FileDiff.Hunk> hunks() {
    List<FileDiff.Hunk> hunks = new ArrayList<>();
    while (next < lines.size()) {
      Matcher header = HUNK.matcher(lines.get(next));
      if (header.matches()) {
        next++;
        hunks.add(hunk(header));
      } else if (lines.get(next).isBlank()) {
        next++;
      } else {
        break;
      }
    }
    return hunks;
  }

  private FileDiff.Hunk hunk(Matcher header) {
    int old = header.group(2) == null ? 1 : Integer.parseInt(header.group(2));
    int fresh = header.group(4) == null ? 1 : Integer.parseInt(header.group(4));
    List<String> body = new ArrayList<>();
    while (old > 0 || fresh > 0 || at(0, "\\")) {
      if (next == lines.size()) {
        throw fault("the text ends in the middle of a hunk");
      }
      String line = lines.get(next);
      // Mailers and editors drop the space that starts a line of context.
      line = line.isEmpty() || line.startsWith("\t") ? " " + line : line;
      char sign = line.charAt(0);
      old -= sign == ' ' || sign == '-' ? 1 : 0;
      fresh -= sign == ' ' || sign == '+' ? 1 : 0;
      if (" +-\\".indexOf(sign) < 0 || old < 0 || fresh < 0) {
        throw fault("this line does not fit the hunk's header");
      }
      body.add(line);
      next++;
    }
    return new FileDiff.Hunk(
        Integer.parseInt(header.group(1)), Integer.parseInt(header.group(3)), body);
  }

  private OzzException fault(String cause) {
    return OzzException.badInput(
        "cannot read the patch %s, line %d: %s. Export it again with `git format-patch`."
            .formatted(name, Math.min(next + 1, lines.size()), cause));
  }
}
