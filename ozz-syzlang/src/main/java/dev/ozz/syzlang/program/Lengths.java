package dev.ozz.syzlang.program;

import dev.ozz.syzlang.type.ScalarType;
import java.util.function.Predicate;

/** Works out lengths and offsets. */
public final class Lengths {
  private Lengths() {}

  /** Sets every length right, but for those that point into a flattened target. */
  public static Call recompute(Call call) {
    return call.rewrite(place -> measured(place, false));
  }

  /** Sets the lengths right that are among these very values. */
  public static Call recompute(Call call, Predicate<Value> chosen) {
    return call.rewrite(
        place -> chosen.test(place.value()) ? measured(place, true) : place.value());
  }

  private static Value measured(Place place, boolean evenIfFlattened) {
    if (!(place.value() instanceof Value.Scalar scalar)
        || !(scalar.type() instanceof ScalarType.Length length)) {
      return place.value();
    }
    Place target = FieldPaths.resolve(place, length.path());
    long number = 0;
    if (target != null && length.measure() == ScalarType.Measure.OFFSET) {
      number = target.offsetInParent();
    } else if (target != null) {
      Value value = FieldPaths.followPointers(target).value();
      if (value instanceof Value.Pointer && !evenIfFlattened) {
        return scalar;
      }
      number = measure(value, length.measure());
    }
    return number == scalar.number() ? scalar : new Value.Scalar(length, number);
  }

  private static long measure(Value value, ScalarType.Measure measure) {
    long bytes = bytes(value);
    return switch (measure) {
      case ELEMENTS -> value instanceof Value.Array array ? array.parts().size() : bytes;
      case BITS -> bytes * Byte.SIZE;
      case WORDS_OF_2 -> bytes / 2;
      case WORDS_OF_4 -> bytes / 4;
      case WORDS_OF_8 -> bytes / 8;
      case BYTES, OFFSET -> bytes;
    };
  }

  private static long bytes(Value value) {
    if (value instanceof Value.Pages pages) {
      return pages.bytes();
    }
    if (value instanceof Value.Pointer flattened) {
      return flattened.target().size();
    }
    return value instanceof Value.SpecialPointer ? 0 : value.size();
  }
}
