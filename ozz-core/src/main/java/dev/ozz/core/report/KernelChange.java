package dev.ozz.core.report;

import java.util.function.UnaryOperator;

/** One way in which a tested kernel differs from another, by the flag that names it. */
public record KernelChange(String flag, String value) {
  public static final String DROP = "--drop-barrier";
  public static final String REVERT = "--revert";
  public static final String APPLY = "--apply";

  /** A patch that the source tree holds already. */
  public static final String HELD = "--focus-patch";

  /** Whether this takes something out of the kernel. */
  public boolean weakens() {
    return flag.equals(DROP) || flag.equals(REVERT);
  }

  /** The same change with its patch, if it is one, named anew. */
  public KernelChange withPatch(UnaryOperator<String> rename) {
    return flag.equals(DROP) ? this : new KernelChange(flag, rename.apply(value));
  }

  @Override
  public String toString() {
    return flag + " " + value;
  }
}
