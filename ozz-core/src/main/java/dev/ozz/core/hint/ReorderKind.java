package dev.ozz.core.hint;

/** Which two accesses of one thread change places, named in program order. */
public enum ReorderKind {
  STORE_STORE("store-store"),
  LOAD_LOAD("load-load"),
  STORE_LOAD("store-load");

  private final String label;

  ReorderKind(String label) {
    this.label = label;
  }

  @Override
  public String toString() {
    return label;
  }
}
