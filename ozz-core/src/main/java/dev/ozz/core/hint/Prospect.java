package dev.ozz.core.hint;

/**
 * What to expect of a hint.
 *
 * @param cyclic whether the other call makes the two accesses in the order that no interleaving
 *     could explain, as a reader does that checks a flag and then uses the data
 * @param stalePointer whether the value that is missed may be a pointer
 */
public record Prospect(Outlook outlook, boolean cyclic, boolean stalePointer)
    implements Comparable<Prospect> {
  static final Prospect FUTILE = new Prospect(Outlook.FUTILE, false, false);
  static final Prospect DOUBTFUL = new Prospect(Outlook.DOUBTFUL, false, false);

  /** That of a good hint from a paused profile. It goes after those that need no pause. */
  static final Prospect PAUSED = new Prospect(Outlook.LIKELY, false, false);

  static final Prospect BEST = new Prospect(Outlook.SURE, true, true);

  /** The likeliest to show a missing barrier is the least. */
  @Override
  public int compareTo(Prospect other) {
    return Integer.compare(grade(), other.grade());
  }

  Prospect or(Prospect other) {
    return compareTo(other) <= 0 ? this : other;
  }

  Prospect doubted() {
    return new Prospect(outlook.and(Outlook.DOUBTFUL), cyclic, stalePointer);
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
