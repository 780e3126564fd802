package dev.ozz.core.litmus;

import org.antlr.v4.runtime.Token;

/** A fault in the text of a test. Its message starts with the line and column. */
final class Malformed extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Malformed(Token at, String problem) {
    super(at.getLine() + ":" + (at.getCharPositionInLine() + 1) + ": " + problem);
  }
}
