package dev.ozz.syzlang.type;

/** A pointer, whose direction holds for its target down to the next pointer. */
public record PointerType(Direction direction, Type target, boolean optional) implements Type {
  @Override
  public long size() {
    return POINTER_BYTES;
  }

  @Override
  public int alignment() {
    return POINTER_BYTES;
  }
}
