package dev.ozz.core.probe;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.exec.MemoryWrite;
import dev.ozz.syzlang.exec.Operand;
import java.util.List;

/** One call that stands alone. Its {@code text} lies at the address {@link #TEXT}. */
record Attempt(String name, long number, String text, List<Long> arguments) {
  static final long TEXT = Executable.DATA_ADDRESS;

  ExecutableCall lower() {
    return ExecutableCall.plain(
        name,
        number,
        List.of(new MemoryWrite.Bytes(TEXT, (text + '\0').getBytes(ISO_8859_1))),
        arguments.stream().<Operand>map(Operand.Constant::new).toList());
  }
}
