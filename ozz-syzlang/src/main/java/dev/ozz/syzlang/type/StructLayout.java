package dev.ozz.syzlang.type;

import java.util.function.IntToLongFunction;

/** Where the fields of one struct lie. */
public final class StructLayout {
  private final long[] offsets;
  private final int[] bitOffsets;
  private final long size;

  StructLayout(StructType struct, IntToLongFunction sizeOfField) {
    StructType.Attributes attributes = struct.attributes();
    offsets = new long[struct.fields().size()];
    bitOffsets = new int[offsets.length];
    boolean variable = false;
    long bit = 0;
    long end = 0;
    for (int i = 0; i < offsets.length; i++) {
      Type type = struct.fields().get(i).type();
      if (i == attributes.overlay()) {
        bit = 0;
      }
      long boundary = (long) Byte.SIZE * (attributes.packed() ? 1 : type.alignment());
      if (type instanceof ScalarType scalar && scalar.storage().bitLength() != 0) {
        bit = placeBitfield(i, scalar.storage(), bit, boundary);
      } else {
        variable |= type.isVariable();
        offsets[i] = roundUp(bit, boundary) / Byte.SIZE;
        long bytes = type.isVariable() ? sizeOfField.applyAsLong(i) : type.size();
        bit = Math.multiplyExact(Math.addExact(offsets[i], bytes), Byte.SIZE);
      }
      end = Math.max(end, roundUp(bit, Byte.SIZE) / Byte.SIZE);
    }
    boolean padded = !variable || attributes.alignment() != 0;
    size = Math.max(attributes.size(), padded ? roundUp(end, struct.alignment()) : end);
  }

  /** Returns the first bit after the field. */
  private long placeBitfield(int index, Storage storage, long firstFree, long boundary) {
    long bit = firstFree;
    long unit = bit - bit % boundary;
    if (bit + storage.bitLength() > unit + (long) storage.bytes() * Byte.SIZE) {
      unit += boundary;
      bit = unit;
    }
    offsets[index] = unit / Byte.SIZE;
    bitOffsets[index] = (int) (bit - unit);
    return bit + storage.bitLength();
  }

  /** The byte at which a field, or a bitfield's unit, starts. */
  public long offset(int field) {
    return offsets[field];
  }

  /** The lowest bit of a bitfield within its unit. */
  public int bitOffset(int field) {
    return bitOffsets[field];
  }

  public long size() {
    return size;
  }

  private static long roundUp(long value, long multiple) {
    return Math.addExact(value, multiple - 1) / multiple * multiple;
  }
}
