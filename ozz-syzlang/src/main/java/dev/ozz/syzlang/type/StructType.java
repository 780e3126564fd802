package dev.ozz.syzlang.type;

import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Fields laid out as C does, unless the attributes say otherwise. */
public final class StructType extends CompositeType {
  private Attributes attributes = new Attributes(false, 0, 0, -1);
  private @Nullable StructLayout fixedLayout;

  /**
   * What a description says of the struct as a whole.
   *
   * @param alignment from {@code align[N]}, or 0
   * @param size from {@code size[N]}, or 0
   * @param overlay the field that starts again at offset 0, or -1
   */
  public record Attributes(boolean packed, int alignment, long size, int overlay) {}

  public StructType(String name, String origin) {
    super(name, origin);
  }

  /** Gives the struct its content. */
  public void define(List<Field> fields, Attributes attributes) {
    setFields(fields);
    this.attributes = attributes;
  }

  public Attributes attributes() {
    return attributes;
  }

  /** Where the fields lie, given the size of each one that is variable. */
  public StructLayout layout(IntToLongFunction sizeOfField) {
    return fixedLayout != null ? fixedLayout : new StructLayout(this, sizeOfField);
  }

  @Override
  int alignmentGiven(int strictestField) {
    if (attributes.alignment() != 0) {
      return attributes.alignment();
    }
    return attributes.packed() ? 1 : strictestField;
  }

  @Override
  long computeSize() {
    if (fields().stream().anyMatch(field -> field.type().isVariable())) {
      return VARIABLE;
    }
    fixedLayout = new StructLayout(this, index -> 0);
    return fixedLayout.size();
  }
}
