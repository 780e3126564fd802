package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.program.Place;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.type.Bounds;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.ScalarType;
import java.util.ArrayList;
import java.util.List;

/** Changes one value of a call. */
final class ValueMutator {
  /** Mutation must not grow a value past what the parser reads. */
  private static final int DEEPEST_CHANGE = 64;

  private static final int LONGEST_GROWN_ARRAY = 64;

  private final RandomChoices choices;
  private final ValueGenerator values;

  ValueMutator(RandomChoices choices, ValueGenerator values) {
    this.choices = choices;
    this.values = values;
  }

  /** How much a change here is worth; 0 if there is nothing to change. */
  static double weight(Place place) {
    Value value = place.value();
    if (value instanceof Value.Data data) {
      return Buffers.varies(data.type(), place.direction()) ? 6 : 0;
    }
    if (value instanceof Value.Array array) {
      return array.type().count().isFixed() ? 0 : 6;
    }
    if (value instanceof Value.Struct || place.direction() == Direction.OUT) {
      return 0;
    }
    if (value instanceof Value.Scalar scalar) {
      if (scalar.type() instanceof ScalarType.Length) {
        return 1;
      }
      return Integers.varies(scalar.type()) ? 10 : 0;
    }
    if (value instanceof Value.Pointer pointer) {
      return pointer.isFlattened() ? 0 : 1;
    }
    return 6;
  }

  Value mutate(Place place) {
    Value value = place.value();
    Integers integers = new Integers(choices);
    if (value instanceof Value.Scalar scalar) {
      return new Value.Scalar(scalar.type(), integers.mutate(scalar.type(), scalar.number()));
    }
    if (value instanceof Value.Data data) {
      return new Buffers(choices, integers).mutate(data, place.direction());
    }
    if (value instanceof Value.Handle old) {
      Value.Handle fresh = (Value.Handle) values.generate(old.type(), place.direction());
      return new Value.Handle(old.type(), fresh.literal(), fresh.use(), old.defines());
    }
    if (depth(place) > DEEPEST_CHANGE) {
      return value;
    }
    return value instanceof Value.Array array
        ? resize(array, place.direction())
        : values.generate(value.type(), place.direction());
  }

  private Value resize(Value.Array array, Direction direction) {
    List<Value> parts = new ArrayList<>(array.parts());
    Bounds count = array.type().count();
    boolean canGrow = parts.size() < Math.min(count.max(), LONGEST_GROWN_ARRAY);
    if (parts.size() > count.min() && (!canGrow || choices.percent(40))) {
      parts.remove(choices.below(parts.size()));
    } else if (canGrow) {
      parts.add(
          choices.below(parts.size() + 1), values.generate(array.type().element(), direction));
    }
    return array.withParts(parts);
  }

  private static int depth(Place place) {
    int depth = 0;
    for (Place up = place.parent(); up != null; up = up.parent()) {
      depth++;
    }
    return depth;
  }
}
