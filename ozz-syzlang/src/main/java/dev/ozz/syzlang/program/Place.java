package dev.ozz.syzlang.program;

import static java.util.Objects.requireNonNull;

import dev.ozz.syzlang.type.Direction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A value, and where it stands in its call. */
public final class Place {
  private final Call call;
  private final @Nullable Place parent;
  private final int index;
  private final Value value;
  private final Direction direction;

  private Place(Call call, @Nullable Place parent, int index, Value value, Direction direction) {
    this.call = call;
    this.parent = parent;
    this.index = index;
    this.value = value;
    this.direction = direction;
  }

  /** One of a call's arguments. */
  public static Place ofArgument(Call call, int index) {
    return new Place(call, null, index, call.arguments().get(index), Direction.IN);
  }

  public Value value() {
    return value;
  }

  public Direction direction() {
    return direction;
  }

  /** The place of the value that holds this one, or null for an argument. */
  public @Nullable Place parent() {
    return parent;
  }

  /** One of the value's parts. */
  public Place part(int position) {
    Direction inner = directionOfPart(value, position, direction);
    return new Place(call, this, position, value.parts().get(position), inner);
  }

  /** The call with another value here. A target that grows is left for a new place in memory. */
  public Call replace(Value replacement) {
    List<Value> siblings =
        new ArrayList<>(parent == null ? call.arguments() : parent.value.parts());
    siblings.set(index, replacement);
    if (parent == null) {
      return call.withArguments(siblings);
    }
    if (parent.value instanceof Value.Pointer pointer && replacement.size() > value.size()) {
      return parent.replace(new Value.Pointer(pointer.type(), Value.Pointer.UNPLACED, replacement));
    }
    return parent.replace(parent.value.withParts(siblings));
  }

  Call call() {
    return call;
  }

  /** Bytes from the start of the struct or array that holds it. */
  long offsetInParent() {
    Value holder = parent == null ? null : parent.value;
    if (holder instanceof Value.Struct struct) {
      return struct.layout().offset(index);
    }
    return holder instanceof Value.Array array ? array.offset(index) : 0;
  }

  /** Where it lies in the data area. It must be inside a pointer's target. */
  long offsetInArea() {
    Place holder = requireNonNull(parent);
    return holder.value instanceof Value.Pointer pointer
        ? pointer.offset()
        : holder.offsetInArea() + offsetInParent();
  }

  static Direction directionOfPart(Value holder, int position, Direction inherited) {
    if (holder instanceof Value.Struct struct) {
      return struct.type().fields().get(position).directionWithin(inherited);
    }
    if (holder instanceof Value.Choice choice) {
      return choice.option().directionWithin(inherited);
    }
    return holder instanceof Value.Pointer pointer ? pointer.type().direction() : inherited;
  }

  void collect(List<Place> places) {
    places.add(this);
    int count = value.parts().size();
    for (int i = 0; i < count; i++) {
      part(i).collect(places);
    }
  }

  /** Returns null if the rule changes nothing. */
  @SuppressWarnings("ReferenceEquality") // A rule keeps a value by returning that very one.
  static @Nullable List<Value> rewriteAll(
      List<Value> values, IntFunction<Place> placeOf, Function<Place, Value> rule) {
    List<Value> changed = null;
    for (int i = 0; i < values.size(); i++) {
      Place old = placeOf.apply(i);
      Value value = rule.apply(old);
      Place now =
          value == old.value ? old : new Place(old.call, old.parent, i, value, old.direction);
      List<Value> parts = rewriteAll(value.parts(), now::part, rule);
      if (parts != null || value != old.value) {
        changed = changed == null ? new ArrayList<>(values) : changed;
        changed.set(i, parts == null ? value : value.withParts(parts));
      }
    }
    return changed;
  }
}
