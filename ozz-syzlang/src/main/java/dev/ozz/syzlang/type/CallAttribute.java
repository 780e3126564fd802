package dev.ozz.syzlang.type;

/** The marks on a call that change what ozz does with it. */
public enum CallAttribute {
  /** Never run. */
  DISABLED,
  /** Comes only from seeds. */
  NO_GENERATE,
  NO_MINIMIZE,
  /** Unsafe unless the guest is restored afterwards. */
  SNAPSHOT,
  /** Machine-written. */
  AUTOMATIC,
  /** Hand-written, and needed by machine-written calls. */
  AUTOMATIC_HELPER
}
