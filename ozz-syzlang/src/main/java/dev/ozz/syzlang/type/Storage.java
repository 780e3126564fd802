package dev.ozz.syzlang.type;

import dev.ozz.syzlang.exec.MemoryWrite.Format;

/**
 * How an integer is laid down.
 *
 * @param bytes its width, or the width of a bitfield's unit
 * @param bitLength the length of a bitfield, or 0
 */
public record Storage(int bytes, Format format, int bitLength) {
  /** A whole little-endian integer. */
  public static Storage plain(int bytes) {
    return new Storage(bytes, Format.LITTLE_ENDIAN, 0);
  }

  public boolean isText() {
    return format != Format.LITTLE_ENDIAN && format != Format.BIG_ENDIAN;
  }

  /** Bytes in memory. */
  public int size() {
    return switch (format) {
      case LITTLE_ENDIAN, BIG_ENDIAN -> bytes;
      case DECIMAL -> 20;
      case HEX -> 18;
      case OCTAL -> 23;
    };
  }

  /** How many bits of a value are kept. */
  public int bits() {
    return bitLength != 0 ? bitLength : bytes * Byte.SIZE;
  }

  /** Cuts a value to the bits that are kept. */
  public long cut(long value) {
    return value & (-1L >>> (Long.SIZE - bits()));
  }

  /** The number whose low bytes, lowest first, are this value's bytes in memory. */
  public long inMemoryOrder(long value) {
    return format == Format.BIG_ENDIAN
        ? Long.reverseBytes(value) >>> (Long.SIZE - bytes * Byte.SIZE)
        : value;
  }
}
