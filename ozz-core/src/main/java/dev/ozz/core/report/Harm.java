package dev.ozz.core.report;

import org.jspecify.annotations.Nullable;

/** How bad a failure is, from the least. */
public enum Harm {
  /** A result that is only unusual. */
  DOUBTFUL,
  /** A lost wake-up, or wrong data. */
  SILENT,
  CRASH;

  /** {@code silent} is null for a crash. */
  public static Harm of(@Nullable SilentBug silent) {
    if (silent == null) {
      return CRASH;
    }
    return silent.symptom() == SilentBug.Symptom.WRONG_RESULT ? DOUBTFUL : SILENT;
  }

  public boolean exceeds(Harm other) {
    return compareTo(other) > 0;
  }
}
