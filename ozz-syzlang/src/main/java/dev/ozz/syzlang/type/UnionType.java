package dev.ozz.syzlang.type;

import java.util.List;

/** One of several options. */
public final class UnionType extends CompositeType {
  /** The name of the union that stands for a struct's conditional field. Paths pass it by. */
  public static final String CONDITIONAL_FIELD = "conditional field";

  private boolean varlen;
  private boolean conditional;
  private long minimumSize;

  public UnionType(String name, String origin) {
    super(name, origin);
  }

  /** Gives the union its content; {@code minimumSize} is from {@code size[N]}, or 0. */
  public void define(List<Field> options, boolean varlen, long minimumSize) {
    setFields(options);
    this.conditional = options.stream().anyMatch(option -> option.condition() != null);
    this.varlen = varlen || conditional;
    this.minimumSize = minimumSize;
  }

  public boolean isConditional() {
    return conditional;
  }

  @Override
  int alignmentGiven(int strictestField) {
    return strictestField;
  }

  @Override
  long computeSize() {
    if (varlen) {
      return VARIABLE;
    }
    long largest = minimumSize;
    for (Field option : fields()) {
      largest = Math.max(largest, option.type().size());
    }
    return largest;
  }
}
