package dev.ozz.core.litmus;

import java.util.Objects;
import org.antlr.v4.runtime.Token;

/** A well-formed test that ozz cannot run. It stops that test alone. */
final class Unsupported extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Unsupported(String reason) {
    super(reason);
  }

  Unsupported(Token at, String reason) {
    this("line " + at.getLine() + ": " + reason);
  }

  String reason() {
    return Objects.requireNonNull(getMessage());
  }
}
