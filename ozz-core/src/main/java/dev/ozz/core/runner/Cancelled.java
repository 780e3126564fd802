package dev.ozz.core.runner;

/** Unwinds work that is no longer wanted, because time is up or another guest has the answer. */
public final class Cancelled extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Cancelled() {
    super("cancelled", null, false, false);
  }
}
