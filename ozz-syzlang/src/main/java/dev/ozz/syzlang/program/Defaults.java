package dev.ozz.syzlang.program;

import dev.ozz.syzlang.type.ArrayType;
import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.Field;
import dev.ozz.syzlang.type.PointerType;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.StructType;
import dev.ozz.syzlang.type.Type;
import dev.ozz.syzlang.type.UnionType;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that a program means where it gives none. */
public final class Defaults {
  private Defaults() {}

  /** The default of a type. Its conditional unions still need {@link Conditions#settle}. */
  public static Value of(Type type, Direction direction) {
    if (type instanceof ScalarType.Handle handle) {
      return new Value.Handle(handle, handle.defaultValue(), null, variableFor(handle, direction));
    }
    if (type instanceof ScalarType scalar) {
      return new Value.Scalar(scalar, scalar.defaultValue());
    }
    if (type instanceof BufferType buffer) {
      boolean single = buffer.isEnumerated() && buffer.values().size() == 1;
      return new Value.Data(
          buffer, single && direction != Direction.OUT ? buffer.values().get(0) : "");
    }
    if (type instanceof PointerType pointer && !pointer.optional()) {
      return new Value.Pointer(pointer, 0, of(pointer.target(), pointer.direction()));
    }
    if (type instanceof ArrayType array) {
      long count = array.count().isFixed() ? array.count().min() : 0;
      return new Value.Array(
          array, Stream.generate(() -> of(array.element(), direction)).limit(count).toList());
    }
    if (type instanceof StructType struct) {
      return new Value.Struct(
          struct, struct.fields().stream().map(field -> of(field, direction)).toList());
    }
    if (type instanceof UnionType union) {
      return new Value.Choice(
          union, 0, of(union.fields().get(0), direction), !union.isConditional());
    }
    return new Value.SpecialPointer(type, 0);
  }

  /** The default of a field whose holder has this direction. */
  public static Value of(Field field, Direction holder) {
    return of(field.type(), field.directionWithin(holder));
  }

  /** A new variable, if the kernel may leave a resource in a place of this type and direction. */
  public static @Nullable Variable variableFor(ScalarType.Handle type, Direction direction) {
    return direction == Direction.IN || type.storage().isText()
        ? null
        : new Variable(type.resource());
  }

  /** Whether a value can be left out of a program in which these variables are used. */
  public static boolean isDefault(Value value, Direction direction, Set<Variable> used) {
    if (value instanceof Value.Scalar scalar) {
      return scalar.number() == scalar.type().defaultValue();
    }
    if (value instanceof Value.Handle handle) {
      return handle.use() == null
          && handle.literal() == handle.type().defaultValue()
          && (handle.defines() == null || !used.contains(handle.defines()));
    }
    if (value instanceof Value.Data || value instanceof Value.SpecialPointer) {
      return value.equals(of(value.type(), direction));
    }
    if (!hasDefaultShape(value)) {
      return false;
    }
    List<Value> parts = value.parts();
    for (int i = 0; i < parts.size(); i++) {
      if (!isDefault(parts.get(i), Place.directionOfPart(value, i, direction), used)) {
        return false;
      }
    }
    return true;
  }

  private static boolean hasDefaultShape(Value value) {
    if (value instanceof Value.Pointer pointer) {
      return !pointer.type().optional() && pointer.offset() == 0 && !pointer.isFlattened();
    }
    if (value instanceof Value.Choice choice) {
      // The default of a conditional union depends on other fields, so it is always written.
      return choice.index() == 0 && !choice.type().isConditional();
    }
    if (value instanceof Value.Array array) {
      return array.type().count().isFixed() || array.parts().isEmpty();
    }
    return value instanceof Value.Struct;
  }
}
