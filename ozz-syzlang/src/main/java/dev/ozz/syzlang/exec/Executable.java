package dev.ozz.syzlang.exec;

import java.util.List;

/**
 * A program with its types compiled away: memory writes, calls, and reads of their results.
 *
 * @param calls one for each call of the program, in its order
 * @param slots how many results are passed between calls; they are numbered from 0
 */
public record Executable(List<ExecutableCall> calls, int slots) {
  /** Where the data area lies in the guest. All addresses here already include it. */
  public static final long DATA_ADDRESS = 0x2000_0000_0000L;

  public static final int DATA_BYTES = 16 << 20;

  public Executable {
    calls = List.copyOf(calls);
  }
}
