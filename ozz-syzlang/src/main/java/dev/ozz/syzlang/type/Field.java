package dev.ozz.syzlang.type;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call's argument, a struct's field or a union's option.
 *
 * @param direction replaces the inherited direction
 * @param condition must hold for this option of a union to be chosen
 */
public record Field(
    String name, Type type, @Nullable Direction direction, @Nullable Condition condition) {
  public Field(String name, Type type) {
    this(name, type, null, null);
  }

  /** This field's direction inside a holder that has the given one. */
  public Direction directionWithin(Direction inherited) {
    return direction != null ? direction : inherited;
  }

  /** The position of the field of that name, or -1. */
  public static int indexOf(List<Field> fields, String name) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name.equals(name)) {
        return i;
      }
    }
    return -1;
  }
}
