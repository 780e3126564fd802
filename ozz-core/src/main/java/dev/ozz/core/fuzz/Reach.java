package dev.ozz.core.fuzz;

/** How far a site or function in focus was tested. */
public enum Reach {
  UNREACHED("unreached"),
  /** A call or its deferred work ran it, and no test has tried to reorder it. */
  REACHED("reached"),
  /** Tests tried, and no reordering there took effect. */
  TRIED("reached"),
  REORDERED("reordered");

  private final String label;

  Reach(String label) {
    this.label = label;
  }

  public boolean ran() {
    return this != UNREACHED;
  }

  public Reach or(Reach other) {
    return compareTo(other) >= 0 ? this : other;
  }

  @Override
  public String toString() {
    return label;
  }
}
