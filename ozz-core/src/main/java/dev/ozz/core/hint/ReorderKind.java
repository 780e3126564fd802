package dev.ozz.core.hint;

/** Which two accesses of one thread change places, named in program order. */
public enum ReorderKind {
  STORE_STORE("store-store"),
  LOAD_LOAD("load-load"),
  STORE_LOAD("store-load"),
  LOAD_STORE("load-store");

  private final String label;

  ReorderKind(String label) {
    this.label = label;
  }

  public static ReorderKind of(boolean earlierStores, boolean laterStores) {
    if (earlierStores) {
      return laterStores ? STORE_STORE : STORE_LOAD;
    }
    return laterStores ? LOAD_STORE : LOAD_LOAD;
  }

  public boolean earlierStores() {
    return this == STORE_STORE || this == STORE_LOAD;
  }

  public boolean laterStores() {
    return this == STORE_STORE || this == LOAD_STORE;
  }

  @Override
  public String toString() {
    return label;
  }
}
