package dev.ozz.core.journal;

import java.util.List;
import java.util.stream.Stream;

/**
 * What became of the lines of one source file. Each list is sorted, and holds the next.
 *
 * @param source the hash of the file's text, under which {@code sources/} keeps it
 * @param instrumented the lines that hold an access or a barrier, inlined ones too
 * @param covered those of which a profile showed one run
 * @param reordered those of which an access was delayed or read an old value, with effect
 */
public record FileLines(
    String file,
    String source,
    List<Integer> instrumented,
    List<Integer> covered,
    List<Integer> reordered) {

  public FileLines {
    if (!source.matches("[0-9a-f]{32}")) {
      throw new IllegalArgumentException("a source is named by its hash");
    }
    instrumented = List.copyOf(instrumented);
    covered = List.copyOf(covered);
    reordered = List.copyOf(reordered);
  }

  /** Both must be of the same text, since the line numbers of different texts do not add up. */
  FileLines plus(FileLines other) {
    return new FileLines(
        file,
        source,
        union(instrumented, other.instrumented),
        union(covered, other.covered),
        union(reordered, other.reordered));
  }

  private static List<Integer> union(List<Integer> first, List<Integer> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().sorted().toList();
  }
}
