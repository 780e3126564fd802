package dev.ozz.syzlang.type;

import java.util.List;
import java.util.OptionalLong;

/** An integer of any kind. */
public sealed interface ScalarType extends Type {
  Storage storage();

  /** The value that a program means when it gives none. */
  default long defaultValue() {
    return 0;
  }

  @Override
  default long size() {
    return storage().size();
  }

  @Override
  default int alignment() {
    return storage().isText() ? 1 : storage().bytes();
  }

  /** Any number of its width. */
  record Plain(Storage storage) implements ScalarType {}

  /** From {@code low} to {@code high} inclusive, in steps; the ends may be negative. */
  record Range(Storage storage, long low, long high, long step) implements ScalarType {}

  /** One fixed number. */
  record Constant(Storage storage, long value) implements ScalarType {
    @Override
    public long defaultValue() {
      return value;
    }
  }

  /** Members of a set, which may be combined if they form a bit mask. */
  record Flags(Storage storage, List<Long> members, boolean bitMask) implements ScalarType {}

  /** One of {@code count} numbers that a process has to itself. All ones stands for a plain 0. */
  record PerProcess(Storage storage, long start, long count) implements ScalarType {
    @Override
    public long defaultValue() {
      return -1;
    }
  }

  /** A measure of the value at {@code path}. */
  record Length(Storage storage, List<String> path, Measure measure) implements ScalarType {}

  /** The Internet checksum of {@code target}, perhaps after a pseudo-header for a protocol. */
  record Checksum(Storage storage, String target, OptionalLong protocol) implements ScalarType {}

  /** A value that one call makes and another takes. */
  record Handle(Storage storage, Resource resource, boolean optional) implements ScalarType {
    @Override
    public long defaultValue() {
      return resource.specialValues().get(0);
    }
  }

  /** What a {@link Length} counts. */
  enum Measure {
    ELEMENTS,
    BITS,
    BYTES,
    WORDS_OF_2,
    WORDS_OF_4,
    WORDS_OF_8,
    OFFSET
  }
}
