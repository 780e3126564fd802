package dev.ozz.syzlang.type;

import java.util.List;

/**
 * A struct or a union. These may refer to each other, so each is first named, then defined, and
 * then measured by {@link TypeGraph}; after that it never changes.
 */
public abstract sealed class CompositeType implements Type permits StructType, UnionType {
  private final String name;
  private final String origin;
  private List<Field> fields = List.of();
  private long size = VARIABLE;
  private int alignment = 1;

  CompositeType(String name, String origin) {
    this.name = name;
    this.origin = origin;
  }

  /** The name, without template arguments. */
  public String name() {
    return name;
  }

  /** The file and line that declare it. */
  public String origin() {
    return origin;
  }

  public List<Field> fields() {
    return fields;
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public int alignment() {
    return alignment;
  }

  @Override
  public String toString() {
    return name;
  }

  void setFields(List<Field> fields) {
    this.fields = List.copyOf(fields);
  }

  /** Brings the alignment up to date with that of the fields, and says whether it changed. */
  boolean realign() {
    int before = alignment;
    int strictest = 1;
    for (Field field : fields) {
      strictest = Math.max(strictest, field.type().alignment());
    }
    alignment = alignmentGiven(strictest);
    return alignment != before;
  }

  /** Fixes the size, once the sizes of the fields are known. */
  void measure() {
    size = computeSize();
  }

  abstract int alignmentGiven(int strictestField);

  abstract long computeSize();
}
