package dev.ozz.syzlang.type;

import java.util.List;

/**
 * Bytes in place.
 *
 * @param values a string's values, padded and ended, or a glob's patterns; a character is a byte
 * @param terminated whether text ends with a NUL
 */
public record BufferType(
    Kind kind, Bounds length, List<String> values, boolean terminated, int alignment)
    implements Type {
  public static final BufferType VOID = blob(Kind.BLOB, Bounds.exactly(0));

  /** What the bytes mean. */
  public enum Kind {
    BLOB,
    STRING,
    FILENAME,
    GLOB,
    /** The type or the name of a cryptographic algorithm. */
    ALGORITHM,
    MACHINE_CODE,
    IMAGE
  }

  /** Bytes with no given values. */
  public static BufferType blob(Kind kind, Bounds length) {
    return new BufferType(kind, length, List.of(), false, 1);
  }

  public boolean isText() {
    return kind == Kind.STRING
        || kind == Kind.FILENAME
        || kind == Kind.GLOB
        || kind == Kind.ALGORITHM;
  }

  /** Whether a program may hold nothing but one of the values. */
  public boolean isEnumerated() {
    return kind == Kind.STRING && !values.isEmpty();
  }

  @Override
  public long size() {
    return length.isFixed() ? length.min() : VARIABLE;
  }
}
