package dev.ozz.core.litmus;

import java.util.ArrayList;
import java.util.List;

/** Numbers the names of one kind. Only the numbers reach the generated code. */
final class Names {
  private final String kind;
  private final int limit;
  private final List<String> names = new ArrayList<>();

  Names(String kind, int limit) {
    this.kind = kind;
    this.limit = limit;
  }

  /** Adds the name if it is new. */
  int indexOf(String name) {
    if (!has(name)) {
      if (names.size() == limit) {
        throw new Unsupported("it has more than " + limit + " " + kind);
      }
      names.add(name);
    }
    return names.indexOf(name);
  }

  boolean has(String name) {
    return names.contains(name);
  }

  List<String> all() {
    return List.copyOf(names);
  }
}
