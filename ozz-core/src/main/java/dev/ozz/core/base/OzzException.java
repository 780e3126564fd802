package dev.ozz.core.base;

import dev.ozz.syzlang.SyzlangException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A fault to show to the user as it is: its message names the cause and the next step. */
public final class OzzException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Whose fault it is, which decides the exit code. */
  public enum Kind {
    BAD_INPUT,
    ENVIRONMENT,
    INTERRUPTED
  }

  private final Kind kind;

  private OzzException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public static OzzException badInput(String message) {
    return new OzzException(Kind.BAD_INPUT, message, null);
  }

  public static OzzException badInput(String message, Throwable cause) {
    return new OzzException(Kind.BAD_INPUT, message, cause);
  }

  public static OzzException environment(String message) {
    return new OzzException(Kind.ENVIRONMENT, message, null);
  }

  public static OzzException environment(String message, Throwable cause) {
    return new OzzException(Kind.ENVIRONMENT, message, cause);
  }

  /** Also sets the thread's interrupt flag again, which catching the cause cleared. */
  public static OzzException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new OzzException(Kind.INTERRUPTED, "interrupted", cause);
  }

  /** Runs a step that reads descriptions or programs, whose faults are the input's. */
  public static <T> T orBadInput(Supplier<T> step) {
    try {
      return step.get();
    } catch (SyzlangException e) {
      throw OzzException.badInput(String.valueOf(e.getMessage()), e);
    }
  }

  public Kind kind() {
    return kind;
  }
}
