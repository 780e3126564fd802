package dev.ozz.core.source;

import java.util.List;
import java.util.stream.Collectors;

/** The change to one file. A side on which the file does not exist is {@link #ABSENT}. */
record FileDiff(String from, String to, List<Hunk> hunks) {
  static final String ABSENT = "/dev/null";

  /** Each of {@code lines} starts with a space, a plus, a minus or a backslash. */
  record Hunk(int fromLine, int toLine, List<String> lines) {
    Hunk reversed() {
      return new Hunk(toLine, fromLine, lines.stream().map(Hunk::reversed).toList());
    }

    private static String reversed(String line) {
      return switch (line.charAt(0)) {
        case '+' -> "-" + line.substring(1);
        case '-' -> "+" + line.substring(1);
        default -> line;
      };
    }

    /** For a hunk without context. One that only removes names the line before the gap. */
    ChangedLines changedLines(String file) {
      int added = (int) count('+');
      List<String> removed =
          lines.stream()
              .filter(line -> line.startsWith("-"))
              .map(line -> line.substring(1))
              .toList();
      return new ChangedLines(file, added == 0 ? toLine + 1 : toLine, added, removed);
    }

    private long count(char sign) {
      return lines.stream().filter(l -> l.charAt(0) == ' ' || l.charAt(0) == sign).count();
    }

    @Override
    public String toString() {
      return "@@ -"
          + fromLine
          + ","
          + count('-')
          + " +"
          + toLine
          + ","
          + count('+')
          + " @@\n"
          + lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }
  }

  FileDiff reversed() {
    return new FileDiff(to, from, hunks.stream().map(Hunk::reversed).toList());
  }
}
