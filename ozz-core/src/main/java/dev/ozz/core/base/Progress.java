package dev.ozz.core.base;

/** Where long jobs say how they are doing. Any thread may call it. */
public interface Progress {
  Progress SILENT = new Progress() {};

  /** A line that stays. */
  default void note(String message) {}

  /** A line that the next status replaces. */
  default void status(String text) {}

  /** A status with a bar. {@code total} may be an estimate. */
  default void step(String task, long done, long total) {}
}
