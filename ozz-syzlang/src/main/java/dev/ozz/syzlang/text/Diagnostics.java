package dev.ozz.syzlang.text;

import dev.ozz.syzlang.SyzlangException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reports the faults of one program against the line that is being read. */
final class Diagnostics {
  private static final int MAX_VALUES = 1 << 20;
  private static final long MAX_DATA_BYTES = 64L << 20;

  private final String source;
  private final boolean strict;
  private final Set<String> repairs = new LinkedHashSet<>();
  private int line;
  private long values;
  private long dataBytes;

  Diagnostics(String source, boolean strict) {
    this.source = source;
    this.strict = strict;
  }

  void moveTo(int lineNumber) {
    line = lineNumber;
  }

  SyzlangException error(String problem, String nextStep) {
    return new SyzlangException(source + ":" + line + ": " + problem + ". " + nextStep + ".");
  }

  /** Notes a fault that lenient reading mends, and that strict reading refuses. */
  void repair(String problem, String remedy) {
    if (strict) {
      throw error(problem, "Correct it; a lenient reading " + remedy);
    }
    repairs.add(source + ":" + line + ": " + problem + "; ozz " + remedy);
  }

  List<String> repairs() {
    return List.copyOf(repairs);
  }

  /** Counts what the program holds, since a short text can stand for a great deal. */
  void count(long moreValues, long moreDataBytes) {
    values += moreValues;
    dataBytes += moreDataBytes;
    if (values > MAX_VALUES || dataBytes > MAX_DATA_BYTES) {
      throw error(
          "the program is over the limit of " + MAX_VALUES + " values and 64 MiB of data",
          "Shorten it");
    }
  }
}
