package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.SyzlangException;

/** A line of a description file. */
record Position(String file, int line) {
  SyzlangException error(String message) {
    return new SyzlangException(this + ": " + message + ".");
  }

  @Override
  public String toString() {
    return file + ":" + line;
  }
}
