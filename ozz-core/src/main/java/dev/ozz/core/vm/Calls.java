package dev.ozz.core.vm;

import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.Operand;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The calls that the executor offers besides the kernel's system calls. */
public final class Calls {
  /** On a busy host a timed call takes many times as long, and must not count as blocked. */
  private static final long TIMING_ALLOWANCE_MILLIS = 4000;

  /** What the executor can time: the kinds of operation that LMBench has. */
  public enum Operation {
    NULL_CALL,
    STAT,
    OPEN_CLOSE,
    CREATE_DELETE,
    PIPE,
    CONTEXT_SWITCH,
    FORK,
    MMAP
  }

  /** The descriptors from here up are the executor's own. */
  public static final int PROGRAM_DESCRIPTORS = Protocol.PROGRAM_DESCRIPTORS;

  private static final long CLOSE_RANGE = 436;

  /** Follows every program, since damage often shows only when files are released. */
  public static final ExecutableCall TEARDOWN =
      call("close_range", CLOSE_RANGE, List.of(), 3, Protocol.PROGRAM_DESCRIPTORS - 1, 0);

  private Calls() {}

  /** The {@code syz_*} calls that it implements. */
  public static Set<String> pseudoCalls() {
    return Protocol.PSEUDO_CALLS.stream()
        .filter(name -> name.startsWith("syz_"))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** A call of a kernel function that was given to {@code ozz_register_routine()}. */
  public static ExecutableCall routine(String name, long a, long b, long c) {
    byte[] padded = Arrays.copyOf(name.getBytes(StandardCharsets.US_ASCII), Long.BYTES);
    long id = ByteBuffer.wrap(padded).order(ByteOrder.LITTLE_ENDIAN).getLong();
    return pseudo("ozz_routine", id, a, b, c);
  }

  /** A call that repeats an operation, and returns how many cycles of the TSC that took. */
  public static ExecutableCall timing(Operation operation, long rounds) {
    return pseudo("ozz_time", Protocol.code(operation), rounds).allowing(TIMING_ALLOWANCE_MILLIS);
  }

  /** Runs a zlib-compressed ELF file, and gives the job its {@link JobResult#stops}. */
  public static ExecutableCall recording(
      byte[] program, int mostCalls, Duration mostTime, Duration mostBusyTime) {
    long address = Executable.DATA_ADDRESS;
    return call(
        "ozz_record",
        ExecutableCall.PSEUDO,
        List.of(new MemoryWrite.Bytes(address, program)),
        address,
        program.length,
        mostCalls,
        mostTime.toSeconds(),
        mostBusyTime.toSeconds());
  }

  private static ExecutableCall pseudo(String name, long... values) {
    return call(name, ExecutableCall.PSEUDO, List.of(), values);
  }

  private static ExecutableCall call(
      String name, long number, List<MemoryWrite> writes, long... values) {
    List<Operand> arguments =
        LongStream.of(values).<Operand>mapToObj(Operand.Constant::new).toList();
    return ExecutableCall.plain(name, number, writes, arguments);
  }
}
