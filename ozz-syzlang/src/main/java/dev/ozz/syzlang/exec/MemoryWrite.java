package dev.ozz.syzlang.exec;

import java.util.List;

/** Fills part of a call's argument memory. */
public sealed interface MemoryWrite {
  /** How an integer is laid down. The text forms are 20, 18 and 23 bytes long. */
  enum Format {
    LITTLE_ENDIAN,
    BIG_ENDIAN,
    DECIMAL,
    HEX,
    OCTAL
  }

  @SuppressWarnings("ArrayRecordComponent") // Large, and never changed once built.
  record Bytes(long address, byte[] data) implements MemoryWrite {}

  /** An integer of {@code size} bytes; if {@code bitLength} is not 0, only those bits of it. */
  record Scalar(long address, int size, Format format, int bitOffset, int bitLength, Operand value)
      implements MemoryWrite {}

  /** The 16-bit Internet checksum of the chunks, laid end to end. */
  record Checksum(long address, List<Chunk> chunks) implements MemoryWrite {}

  /** Bytes under a checksum: {@code size} at address {@code value}, or the low ones of it. */
  record Chunk(boolean inMemory, long value, int size) {}
}
