package dev.ozz.syzlang.exec;

import java.util.List;

/**
 * One call of an {@link Executable}.
 *
 * @param name the call's name without its variant, which selects a pseudo-call
 * @param number the system call's number, or {@link #PSEUDO}
 * @param writes done in order before the call
 * @param resultSlot receives the return value if the call succeeds, or {@link #NO_SLOT}
 * @param reads done after the call, if it succeeds
 * @param async whether the next call starts without waiting for this one
 * @param reruns how many more times the call is made
 */
public record ExecutableCall(
    String name,
    long number,
    List<MemoryWrite> writes,
    List<Operand> arguments,
    int resultSlot,
    List<ResultRead> reads,
    boolean async,
    int reruns) {
  public static final long PSEUDO = -1;
  public static final int NO_SLOT = -1;

  public ExecutableCall {
    writes = List.copyOf(writes);
    arguments = List.copyOf(arguments);
    reads = List.copyOf(reads);
  }

  /** Copies a resource of {@code size} bytes out of memory that the kernel filled. */
  public record ResultRead(long address, int size, int slot) {}
}
