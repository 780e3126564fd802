package dev.ozz.core.litmus;

/** What steps read and write: a bit for each variable, and one for RCU's readers. */
record Footprint(long reads, long writes) {
  static final long ALL_VARIABLES = (1L << Layout.VARIABLES) - 1;
  static final long READERS = 1L << Layout.VARIABLES;
  static final Footprint NONE = new Footprint(0, 0);

  Footprint plus(Footprint other) {
    return new Footprint(reads | other.reads, writes | other.writes);
  }

  /** Whether the order of the two can matter. */
  boolean conflicts(Footprint other) {
    return ((writes & (other.reads | other.writes)) | (reads & other.writes)) != 0;
  }
}
