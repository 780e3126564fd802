package dev.ozz.core.report;

import java.util.Locale;

/** What it takes to cause a crash. The first that holds is the verdict. */
public enum Verdict {
  /** The program alone, run in order. */
  SEQUENTIAL,
  /** An interleaving of two calls, with nothing reordered. */
  RACE,
  /** An interleaving and a reordering: a barrier is missing. */
  REORDERING,
  /** None of them, reliably. */
  FLAKY;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
