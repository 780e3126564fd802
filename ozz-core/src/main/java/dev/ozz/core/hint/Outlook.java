package dev.ozz.core.hint;

/** How likely a hint's test is to have an effect, as far as the profiles tell. Best first. */
public enum Outlook {
  /** Both calls will do what they did in a profile, up to the load that misses a store. */
  SURE,
  /** A call reads another value on the way there, and may take another path. */
  LIKELY,
  /** It would have to follow a pointer that is not stored yet, or go where no profile went. */
  DOUBTFUL,
  /** The switch is never reached, a lock stops the other call, or no value would differ. */
  FUTILE;

  Outlook and(Outlook other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
