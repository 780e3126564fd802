package dev.ozz.core.fuzz;

import java.util.Locale;

/** How far a function in focus was tested. */
public enum Reach {
  /** No call ran it. Interrupts and kernel threads may have, but ozz reorders nothing there. */
  UNREACHED,
  /** A call ran it, and no reordering there took effect. */
  REACHED,
  REORDERED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
