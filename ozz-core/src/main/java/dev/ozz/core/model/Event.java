package dev.ozz.core.model;

/**
 * One access or barrier, as a thread executed it. A dropped barrier shows its weakened order, and a
 * failed {@code cmpxchg} shows as a load.
 *
 * @param word the site word of {@code ozz_site.h}
 * @param occurrence which execution of the site within the call this is, from 1
 * @param address 0 for a barrier
 */
public record Event(long word, int occurrence, long address, int size) {
  static final int KIND_MASK = 0x7;
  static final int ORDER_SHIFT = 3;
  static final int ORDER_MASK = 0xf;
  static final int ID_SHIFT = 16;
  static final int HEAD = 0x80;
  static final int PINNED = 0x100;
  static final int LOCK = 0x200;
  static final int EXCLUSIVE = 0x400;
  static final int UNCHANGED = 0x2000;
  static final int MOVABLE = 0x4000;
  static final int DEPENDENT = 0x8000;

  private static final Kind[] KINDS = Kind.values();
  private static final Order[] ORDERS = Order.values();

  /** What a site does. */
  public enum Kind {
    LOAD,
    STORE,
    RMW,
    BARRIER,
    OPAQUE,
    SPIN,
    /** Only in a profile: the next write does not depend on the read at {@link #unusedSite}. */
    UNUSED_READ,
    /** Only in the profile of a lone call: it has allocated this object. */
    NEW_OBJECT;

    public boolean isOnlyInProfiles() {
      return this == UNUSED_READ || this == NEW_OBJECT;
    }
  }

  /** How strongly a site orders. {@code WMB} and those after it are only for barriers. */
  public enum Order {
    PLAIN,
    ONCE,
    NO_RESULT,
    ACQUIRE,
    RELEASE,
    ACQUIRE_RELEASE,
    FULL,
    WMB,
    RMB,
    BEFORE_ATOMIC,
    AFTER_ATOMIC
  }

  /** Properties of a site besides its kind and order. */
  public enum Flag {
    /** The loaded value may reach an address. */
    HEAD(Event.HEAD),
    /** Never delayed, and never reads an old value. */
    PINNED(Event.PINNED),
    /** Part of a lock's implementation. */
    LOCK(Event.LOCK),
    /** With {@link #LOCK}: the lock has one holder at a time. */
    EXCLUSIVE(Event.EXCLUSIVE),
    /** One side of a copy or a fill. Only without {@link #LOCK}, whose flag shares its bit. */
    COPY(Event.EXCLUSIVE),
    /** Only in a profile: the write left its bytes as they were. */
    UNCHANGED(Event.UNCHANGED),
    /** Only in the profile of a pair: the thread could be moved to another CPU here. */
    MOVABLE(Event.MOVABLE),
    /** Only in the profile of a pair: its address may come from what the other thread stored. */
    DEPENDENT(Event.DEPENDENT);

    private final int bit;

    Flag(int bit) {
      this.bit = bit;
    }
  }

  /** Whether {@code word}, which may come from a broken guest, names a real order. */
  public static boolean isWord(long word) {
    return (word >>> ORDER_SHIFT & ORDER_MASK) < ORDERS.length;
  }

  @SuppressWarnings("EnumOrdinal") // The order is the protocol's, and a test holds it.
  public static long word(long site, Kind kind, Order order, Flag... flags) {
    long word = site << ID_SHIFT | (long) order.ordinal() << ORDER_SHIFT | kind.ordinal();
    for (Flag flag : flags) {
      word |= flag.bit;
    }
    return word;
  }

  public static long siteOf(long word) {
    return word >>> ID_SHIFT;
  }

  public static Kind kindOf(long word) {
    return KINDS[(int) (word & KIND_MASK)];
  }

  public static Order orderOf(long word) {
    return ORDERS[(int) (word >>> ORDER_SHIFT & ORDER_MASK)];
  }

  public static boolean has(long word, Flag flag) {
    return (word & flag.bit) != 0;
  }

  public boolean has(Flag flag) {
    return has(word, flag);
  }

  public long site() {
    return siteOf(word);
  }

  public Kind kind() {
    return kindOf(word);
  }

  public Order order() {
    return orderOf(word);
  }

  public boolean reads() {
    return kind() == Kind.LOAD || kind() == Kind.RMW;
  }

  /**
   * Whether it reads a value that its thread can use. Only such a read is ordered by {@code
   * smp_rmb()}.
   */
  public boolean returnsValue() {
    return reads() && order() != Order.NO_RESULT;
  }

  /** Whether this is the free of an object or of pages. It has no site to switch at. */
  public boolean frees() {
    return kind() == Kind.OPAQUE && size > 0;
  }

  public long unusedSite() {
    return address & -1L >>> ID_SHIFT;
  }

  public boolean locks() {
    return has(Flag.LOCK) && kind() == Kind.RMW && order() == Order.ACQUIRE;
  }

  public boolean unlocks() {
    return has(Flag.LOCK) && writes() && order() == Order.RELEASE;
  }

  public boolean writes() {
    return kind() == Kind.STORE || kind() == Kind.RMW;
  }

  /** Whether this loads what may be a pointer. */
  public boolean loadsPointer() {
    return kind() == Kind.LOAD && has(Flag.HEAD) && size >= Long.BYTES;
  }

  /** Whether this is the given run of a site, as it would be in any profile. */
  public boolean isAt(long site, int run) {
    return site() == site && occurrence == run;
  }

  public boolean overlaps(Event other) {
    return size > 0
        && other.size > 0
        && address - other.address < other.size
        && other.address - address < size;
  }

  /** The same event with another order. That of a dropped barrier is {@code ONCE}. */
  public Event weakened(Order to) {
    long changed = (word & ~((long) ORDER_MASK << ORDER_SHIFT)) | word(0, Kind.LOAD, to);
    return new Event(changed, occurrence, address, size);
  }
}
