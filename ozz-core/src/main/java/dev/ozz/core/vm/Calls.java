package dev.ozz.core.vm;

import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.Operand;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/** The calls that the executor offers besides the kernel's system calls. */
public final class Calls {
  private Calls() {}

  /** The {@code syz_*} calls that it implements. */
  public static Set<String> pseudoCalls() {
    return Set.copyOf(Protocol.PSEUDO_CALLS.subList(1, Protocol.PSEUDO_CALLS.size()));
  }

  /** A call of a kernel function that was given to {@code ozz_register_routine()}. */
  public static ExecutableCall routine(String name, long a, long b, long c) {
    byte[] padded = Arrays.copyOf(name.getBytes(StandardCharsets.US_ASCII), Long.BYTES);
    long id = ByteBuffer.wrap(padded).order(ByteOrder.LITTLE_ENDIAN).getLong();
    List<Operand> arguments =
        LongStream.of(id, a, b, c).<Operand>mapToObj(Operand.Constant::new).toList();
    return new ExecutableCall(
        Protocol.PSEUDO_CALLS.get(0),
        ExecutableCall.PSEUDO,
        List.of(),
        arguments,
        ExecutableCall.NO_SLOT,
        List.of(),
        false,
        0);
  }
}
