package dev.ozz.core.pattern;

import dev.ozz.core.model.Event;

/** Spells an event in the C of litmus tests, with the ordering that it had in the kernel. */
final class Statements {
  private Statements() {}

  /** The expression for an event that reads through {@code pointer}. */
  static String read(Event event, String pointer, String written) {
    if (event.writes()) {
      String suffix =
          switch (event.order()) {
            case ACQUIRE -> "_acquire";
            case RELEASE -> "_release";
            case ACQUIRE_RELEASE, FULL -> "";
            default -> "_relaxed";
          };
      return "xchg%s(%s, %s)".formatted(suffix, pointer, written);
    }
    return switch (event.order()) {
      case PLAIN -> "*" + pointer;
      case ACQUIRE, ACQUIRE_RELEASE, FULL -> "smp_load_acquire(" + pointer + ")";
      default -> "READ_ONCE(*" + pointer + ")";
    };
  }

  static String store(Event event, String pointer, String written) {
    String form =
        switch (event.order()) {
          case PLAIN -> "*%s = %s;";
          case RELEASE, ACQUIRE_RELEASE -> "smp_store_release(%s, %s);";
          case FULL -> "smp_store_mb(*%s, %s);";
          default -> "WRITE_ONCE(*%s, %s);";
        };
    return form.formatted(pointer, written);
  }

  /** For a barrier, or for an instruction that orders but names no location. */
  static String barrier(Event event) {
    return switch (event.order()) {
      case WMB -> "smp_wmb();";
      case RMB -> "smp_rmb();";
      case BEFORE_ATOMIC -> "smp_mb__before_atomic();";
      case AFTER_ATOMIC -> "smp_mb__after_atomic();";
      default -> "smp_mb();";
    };
  }
}
