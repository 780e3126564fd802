package dev.ozz.syzlang.exec;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call of an {@link Executable}.
 *
 * @param name the call's name without its variant, which selects a pseudo-call
 * @param number the system call's number, or {@link #PSEUDO}
 * @param writes done in order before the call
 * @param resultSlot receives the return value if the call succeeds, or {@link #NO_SLOT}
 * @param reads done after the call, if it succeeds
 * @param outputs the memory that the kernel may write, as far as the descriptions say; a program
 *     that was saved without it has none
 * @param async whether the next call starts without waiting for this one
 * @param reruns how many more times the call is made
 * @param failNth the fault point that fails, from 1; 0 if none does, or if it was saved without
 * @param timeoutMillis how much longer than others it may take; 0 likewise
 */
public record ExecutableCall(
    String name,
    long number,
    List<MemoryWrite> writes,
    List<Operand> arguments,
    int resultSlot,
    List<ResultRead> reads,
    @Nullable List<Output> outputs,
    boolean async,
    int reruns,
    @Nullable Integer failNth,
    @Nullable Long timeoutMillis) {
  public static final long PSEUDO = -1;
  public static final int NO_SLOT = -1;

  public ExecutableCall {
    writes = List.copyOf(writes);
    arguments = List.copyOf(arguments);
    reads = List.copyOf(reads);
    outputs = outputs == null ? List.of() : List.copyOf(outputs);
    failNth = Objects.requireNonNullElse(failNth, 0);
    timeoutMillis = Objects.requireNonNullElse(timeoutMillis, 0L);
  }

  /** A call that is made once, in its turn, and whose results nothing uses. */
  public static ExecutableCall plain(
      String name, long number, List<MemoryWrite> writes, List<Operand> arguments) {
    return new ExecutableCall(
        name, number, writes, arguments, NO_SLOT, List.of(), List.of(), false, 0, 0, 0L);
  }

  /** The same call, which may take this much longer than others. */
  public ExecutableCall allowing(long millis) {
    return new ExecutableCall(
        name,
        number,
        writes,
        arguments,
        resultSlot,
        reads,
        outputs,
        async,
        reruns,
        failNth,
        millis);
  }

  @Override
  public Integer failNth() {
    return Objects.requireNonNull(failNth);
  }

  @Override
  public Long timeoutMillis() {
    return Objects.requireNonNull(timeoutMillis);
  }

  @Override
  public List<Output> outputs() {
    return Objects.requireNonNull(outputs);
  }

  /** A range of user memory. */
  public record Output(long address, int size) {}

  /** Copies a resource of {@code size} bytes out of memory that the kernel filled. */
  public record ResultRead(long address, int size, int slot) {}
}
