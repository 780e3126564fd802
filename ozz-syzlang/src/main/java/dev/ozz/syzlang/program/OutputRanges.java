package dev.ozz.syzlang.program;

import dev.ozz.syzlang.exec.ExecutableCall.Output;
import java.util.ArrayList;
import java.util.List;

/** Gathers the memory that one call may write into a few ranges, of its first bytes. */
final class OutputRanges {
  private static final int MAX_BYTES = 4096;
  private static final int MAX_RANGES = 16;

  /** Fields that lie this close are one range, with the padding between them. */
  private static final int MAX_GAP = 7;

  private final List<Output> ranges = new ArrayList<>();
  private int bytes;

  void add(long address, long size) {
    int last = ranges.size() - 1;
    long start = address;
    if (last >= 0) {
      Output before = ranges.get(last);
      long gap = address - before.address() - before.size();
      if (address >= before.address() && gap <= MAX_GAP && gap + size > 0) {
        start = before.address();
        bytes -= ranges.remove(last).size();
      } else if (address >= before.address() && gap <= 0) {
        return;
      }
    }
    int kept = (int) Math.min(address + size - start, MAX_BYTES - bytes);
    if (kept > 0 && ranges.size() < MAX_RANGES) {
      ranges.add(new Output(start, kept));
      bytes += kept;
    }
  }

  List<Output> take() {
    List<Output> all = List.copyOf(ranges);
    ranges.clear();
    bytes = 0;
    return all;
  }
}
