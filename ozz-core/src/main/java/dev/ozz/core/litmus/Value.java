package dev.ozz.core.litmus;

/** What a variable or register holds: a number, or the address of the variable with that index. */
record Value(long number, boolean isAddress) {
  static final Value ZERO = of(0);

  static Value of(long number) {
    return new Value(number, false);
  }

  static Value addressOf(int variable) {
    return new Value(variable, true);
  }

  /** Reads a word of a guest whose variables start at {@code base}. */
  static Value decode(long word, long base) {
    long offset = word - base;
    boolean inside = offset >= 0 && offset < Layout.VARIABLES * Long.BYTES;
    return inside && offset % Long.BYTES == 0 ? addressOf((int) offset / Long.BYTES) : of(word);
  }

  String inC() {
    return isAddress ? "litmus_address(" + number + ")" : "(" + number + "L)";
  }
}
