package dev.ozz.core.litmus;

/** The sizes and places that {@code harness.h} fixes. */
final class Layout {
  static final int THREADS = 2;
  static final int VARIABLES = 32;
  static final int REGISTERS = 64;
  static final int DOMAINS = 4;

  /** Indexes of the words of {@code struct litmus_memory} that follow the variables. */
  static final int LOCK_MARKS = VARIABLES;

  static final int READER_MARK = LOCK_MARKS + VARIABLES;
  static final int GRACE_MARK = READER_MARK + 1;

  private Layout() {}
}
