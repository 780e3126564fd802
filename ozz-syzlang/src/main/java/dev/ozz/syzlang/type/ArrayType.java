package dev.ozz.syzlang.type;

/** Elements laid end to end. An array of plain bytes or of constants is a {@link BufferType}. */
public record ArrayType(Type element, Bounds count) implements Type {
  @Override
  public long size() {
    return count.isFixed() && !element.isVariable()
        ? Math.multiplyExact(count.min(), element.size())
        : VARIABLE;
  }

  @Override
  public int alignment() {
    return element.alignment();
  }
}
