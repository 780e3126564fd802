package dev.ozz.syzlang.program;

import dev.ozz.syzlang.type.Resource;

/** A resource that one call of a program makes. Compared by identity; named only when written. */
public final class Variable {
  private final Resource kind;

  public Variable(Resource kind) {
    this.kind = kind;
  }

  public Resource kind() {
    return kind;
  }
}
