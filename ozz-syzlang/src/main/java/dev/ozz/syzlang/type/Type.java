package dev.ozz.syzlang.type;

/** What a description says about an argument, a field or a pointer's target. */
public sealed interface Type
    permits ScalarType, PointerType, VmaType, ArrayType, BufferType, CompositeType {
  /** The size of a type whose values differ in size. */
  long VARIABLE = -1;

  int POINTER_BYTES = 8;

  /** Bytes in memory, or {@link #VARIABLE}. */
  long size();

  int alignment();

  default boolean isVariable() {
    return size() == VARIABLE;
  }
}
