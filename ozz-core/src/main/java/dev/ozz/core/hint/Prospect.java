package dev.ozz.core.hint;

/**
 * What to expect of a hint.
 *
 * @param cyclic whether the other call makes the two accesses in the order that no interleaving
 *     could explain, as a reader does that checks a flag and then uses the data
 * @param stalePointer whether the value that is missed may be a pointer
 * @param halfOrdered whether the other call keeps those two accesses in order with a barrier of its
 *     own, which then has no partner
 * @param outOfSight whether the stores may fill in an object that the other call has yet to be
 *     given
 */
public record Prospect(
    Outlook outlook, boolean cyclic, boolean stalePointer, boolean halfOrdered, boolean outOfSight)
    implements Comparable<Prospect> {
  static final Prospect FUTILE = new Prospect(Outlook.FUTILE, false, false);
  static final Prospect DOUBTFUL = new Prospect(Outlook.DOUBTFUL, false, false);

  Prospect(Outlook outlook, boolean cyclic, boolean stalePointer) {
    this(outlook, cyclic, stalePointer, false, false);
  }

  /** How many ordinary likely hints this one is worth, in the search for a missing barrier. */
  public double odds() {
    double ofEffect =
        switch (outlook) {
          case SURE -> 1.5;
          case LIKELY -> 1;
          case DOUBTFUL -> 0.125;
          case FUTILE -> 0;
        };
    return ofEffect
        * (cyclic ? 4 : 1)
        * (stalePointer ? 3 : 1)
        * (halfOrdered ? 4 : 1)
        / (outOfSight ? 8 : 1);
  }

  /** The likeliest to show a missing barrier is the least. */
  @Override
  public int compareTo(Prospect other) {
    return Integer.compare(grade(), other.grade());
  }

  Prospect or(Prospect other) {
    return compareTo(other) <= 0 ? this : other;
  }

  Prospect doubted() {
    return new Prospect(
        outlook.and(Outlook.DOUBTFUL), cyclic, stalePointer, halfOrdered, outOfSight);
  }

  /**
   * That of a cyclic hint from a paused profile. It ranks after those that need no pause, unless
   * the other call has its half of the barrier, as one does that is about to sleep.
   */
  Prospect paused() {
    return new Prospect(Outlook.LIKELY, halfOrdered, false, halfOrdered, false);
  }

  boolean isBest() {
    return grade() == 0;
  }

  private int grade() {
    int odds =
        switch (outlook) {
          case SURE -> cyclic ? 0 : 2;
          case LIKELY -> cyclic ? 1 : 3;
          case DOUBTFUL -> cyclic ? 4 : 5;
          case FUTILE -> 6;
        };
    return 2 * odds + (stalePointer ? 0 : 1);
  }
}
