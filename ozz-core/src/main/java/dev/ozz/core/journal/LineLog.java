package dev.ozz.core.journal;

import java.util.List;

/** The files that one run reached. This record is {@code lines/ID.json}. */
record LineLog(int format, List<FileLines> files) {
  LineLog {
    files = List.copyOf(files);
  }
}
