package dev.ozz.core.source;

import java.util.List;
import java.util.Optional;

/** The source of a kernel and its modules, with patches in, named as the site table names it. */
public interface SourceFiles {
  /** Empty if there is no such file, or if the name leads out of the source. */
  Optional<List<String>> lines(String file);

  /** The names of all files. This may take a moment. */
  List<String> fileNames();

  /** {@code line} counts from 1. */
  default Optional<String> line(String file, int line) {
    return lines(file).filter(all -> line >= 1 && line <= all.size()).map(all -> all.get(line - 1));
  }
}
