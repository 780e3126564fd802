package dev.ozz.core.report;

import java.util.List;
import java.util.Locale;

/** The processors of which ozz says whether they can show a finding. */
public enum Architecture {
  ARM64,
  POWERPC,
  RISCV,
  S390,
  X86;

  /** Those that can make all four kinds of reordering. */
  public static final List<Architecture> WEAKLY_ORDERED = List.of(ARM64, POWERPC, RISCV);

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
