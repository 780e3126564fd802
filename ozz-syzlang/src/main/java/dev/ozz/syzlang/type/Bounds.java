package dev.ozz.syzlang.type;

/** How many elements, bytes or pages there may be; both ends are included. */
public record Bounds(long min, long max) {
  public static final Bounds ANY = new Bounds(0, Long.MAX_VALUE);

  /** Just this many. */
  public static Bounds exactly(long count) {
    return new Bounds(count, count);
  }

  public boolean isFixed() {
    return min == max;
  }
}
