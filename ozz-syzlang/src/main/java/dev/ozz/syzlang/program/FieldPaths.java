package dev.ozz.syzlang.program;

import dev.ozz.syzlang.type.CompositeType;
import dev.ozz.syzlang.type.Field;
import dev.ozz.syzlang.type.PointerType;
import dev.ozz.syzlang.type.UnionType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows the paths of lengths, conditions and checksums. */
final class FieldPaths {
  private FieldPaths() {}

  /**
   * The value that a path names, as seen from a place. Pointers on the way are followed, but not
   * one at the end. The walk ends early at a pointer that is NULL or flattened. Returns null if the
   * path names nothing.
   */
  static @Nullable Place resolve(Place from, List<String> path) {
    String first = path.get(0);
    Place current = sibling(from, first);
    int next = 1;
    if (current == null && first.equals("syscall") && path.size() > 1) {
      current = argument(from.call(), path.get(next++));
    } else if (current == null) {
      current = first.equals("parent") ? holder(from) : enclosing(from, first);
    }
    while (current != null && next < path.size()) {
      String step = path.get(next++);
      current = followPointers(current);
      if (current.value().type() instanceof PointerType) {
        return current;
      }
      current = step.equals("parent") ? holder(current) : field(current, step);
    }
    return current;
  }

  /** What a pointer leads to, unless it is NULL or flattened; any other value is itself. */
  static Place followPointers(Place place) {
    Place current = place;
    while (current.value() instanceof Value.Pointer pointer && !pointer.isFlattened()) {
      current = current.part(0);
    }
    return current;
  }

  static @Nullable Place field(Place holder, String name) {
    if (holder.value() instanceof Value.Struct struct) {
      int index = Field.indexOf(struct.type().fields(), name);
      return index < 0 ? null : holder.part(index);
    }
    return holder.value() instanceof Value.Choice choice && choice.option().name().equals(name)
        ? holder.part(0)
        : null;
  }

  private static @Nullable Place sibling(Place from, String name) {
    Place holder = holder(from);
    while (holder != null && holder.value() instanceof Value.Choice) {
      holder = holder(holder);
    }
    return holder == null ? argument(from.call(), name) : field(holder, name);
  }

  private static @Nullable Place argument(Call call, String name) {
    int index = Field.indexOf(call.syscall().arguments(), name);
    return index < 0 ? null : Place.ofArgument(call, index);
  }

  private static @Nullable Place enclosing(Place from, String typeName) {
    Place holder = holder(from);
    while (holder != null && !((CompositeType) holder.value().type()).name().equals(typeName)) {
      holder = holder(holder);
    }
    return holder;
  }

  /** The nearest struct or union around a place, across arrays and pointers. */
  private static @Nullable Place holder(Place place) {
    for (Place up = place.parent(); up != null; up = up.parent()) {
      if (up.value().type() instanceof CompositeType type
          && !type.name().equals(UnionType.CONDITIONAL_FIELD)) {
        return up;
      }
    }
    return null;
  }
}
