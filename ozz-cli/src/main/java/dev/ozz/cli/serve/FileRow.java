package dev.ozz.cli.serve;

import dev.ozz.cli.common.UriPaths;
import dev.ozz.core.journal.FileLines;
import java.util.Collection;
import java.util.List;

/** A source file in a table, with its counts of lines. */
record FileRow(String file, String link, int instrumented, int covered, int reordered) {
  static final String PREFIX = "/source/";

  static FileRow of(FileLines lines) {
    return new FileRow(
        lines.file(),
        linkTo(lines.file()),
        lines.instrumented().size(),
        lines.covered().size(),
        lines.reordered().size());
  }

  static List<FileRow> of(Collection<FileLines> files) {
    return files.stream().map(FileRow::of).toList();
  }

  static String linkTo(String file) {
    return PREFIX + UriPaths.encode(file);
  }

  /** Rounded down, so that 100 means all. */
  long percent() {
    return 100L * covered / Math.max(1, instrumented);
  }
}
