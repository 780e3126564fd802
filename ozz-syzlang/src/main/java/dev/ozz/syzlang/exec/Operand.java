package dev.ozz.syzlang.exec;

/** An unsigned 64-bit value that the executor passes or stores. */
public sealed interface Operand {
  record Constant(long value) implements Operand {}

  /** {@code slot / divisor + addend}, or {@code fallback} while the slot is empty. */
  record Result(int slot, long divisor, long addend, long fallback) implements Operand {}
}
