package dev.ozz.core.fuzz;

/** How far a site or function in focus was tested. */
public enum Reach {
  UNREACHED("unreached"),
  /** Only interrupts or kernel threads ran it, and ozz reorders nothing there. */
  UNTESTED("untested"),
  /** A call ran it, and no test has tried to reorder it. */
  REACHED("reached"),
  /** Tests tried, and no reordering there took effect. */
  TRIED("reached"),
  REORDERED("reordered");

  private final String label;

  Reach(String label) {
    this.label = label;
  }

  public boolean ranInACall() {
    return compareTo(REACHED) >= 0;
  }

  public Reach or(Reach other) {
    return compareTo(other) >= 0 ? this : other;
  }

  @Override
  public String toString() {
    return label;
  }
}
