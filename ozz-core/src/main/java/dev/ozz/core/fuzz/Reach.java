package dev.ozz.core.fuzz;

import java.util.Locale;

/** How far a function in focus was tested. */
public enum Reach {
  UNREACHED,
  /** Only interrupts or kernel threads ran it, and ozz reorders nothing there. */
  UNTESTED,
  /** A call ran it, and no reordering there took effect. */
  REACHED,
  REORDERED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
