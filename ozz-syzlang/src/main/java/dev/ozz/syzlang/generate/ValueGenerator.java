package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.exec.Executable;
import dev.ozz.syzlang.program.Defaults;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.program.Variable;
import dev.ozz.syzlang.type.ArrayType;
import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.Field;
import dev.ozz.syzlang.type.PointerType;
import dev.ozz.syzlang.type.Resource;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.StructType;
import dev.ozz.syzlang.type.Type;
import dev.ozz.syzlang.type.UnionType;
import dev.ozz.syzlang.type.VmaType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes random values for one call. */
final class ValueGenerator {
  /** Past this depth, or this many values, arrays and optional parts are as small as can be. */
  private static final int ROOMY_DEPTH = 14;

  private static final int ROOMY_VALUES = 400;
  private static final int LAST_PAGE = Executable.DATA_BYTES / VmaType.PAGE_BYTES;

  /** Mappings stay in the last few pages, away from arguments, so that calls meet there. */
  private static final int MAPPED_PAGES = 8;

  /** Finds a result of an earlier call for a resource argument; null asks for a special value. */
  interface Supply {
    @Nullable Variable variableFor(ScalarType.Handle type);
  }

  private final RandomChoices choices;
  private final Integers integers;
  private final Buffers buffers;
  private final Supply supply;
  private final List<Value.Pages> mappings;
  private int depth;
  private int values;

  /** {@code mappings} holds the pages that the program names; new ones are added to it. */
  ValueGenerator(RandomChoices choices, Supply supply, List<Value.Pages> mappings) {
    this.choices = choices;
    this.integers = new Integers(choices);
    this.buffers = new Buffers(choices, integers);
    this.supply = supply;
    this.mappings = mappings;
  }

  Value field(Field field, Direction holder) {
    return generate(field.type(), field.directionWithin(holder));
  }

  Value generate(Type type, Direction direction) {
    values++;
    if (type instanceof ScalarType.Handle handle) {
      return handle(handle, direction);
    }
    if (type instanceof ScalarType scalar) {
      return new Value.Scalar(
          scalar, direction == Direction.OUT ? scalar.defaultValue() : integers.generate(scalar));
    }
    if (type instanceof BufferType buffer) {
      return buffers.generate(buffer, direction);
    }
    if (type instanceof VmaType vma) {
      return pages(vma);
    }
    depth++;
    Value value = container(type, direction);
    depth--;
    return value;
  }

  private Value container(Type type, Direction direction) {
    if (type instanceof PointerType pointer) {
      return pointer(pointer);
    }
    if (type instanceof UnionType union) {
      int index = choices.below(union.fields().size());
      return new Value.Choice(union, index, field(union.fields().get(index), direction), true);
    }
    if (type instanceof StructType struct) {
      return struct(struct, direction);
    }
    List<Value> parts = new ArrayList<>();
    ArrayType array = (ArrayType) type;
    long count = Math.min(array.count().min() + extraElements(array), array.count().max());
    while (parts.size() < count) {
      parts.add(generate(array.element(), direction));
    }
    return new Value.Array(array, parts);
  }

  /** An algorithm's type and its name must go together. */
  private Value struct(StructType struct, Direction direction) {
    List<Value> parts = new ArrayList<>();
    AlgorithmFamily family = null;
    for (Field field : struct.fields()) {
      if (field.type() instanceof BufferType buffer
          && buffer.kind() == BufferType.Kind.ALGORITHM
          && field.directionWithin(direction) != Direction.OUT) {
        family = family == null ? AlgorithmFamily.of(struct.name(), choices) : family;
        parts.add(family.fill(buffer, choices));
      } else {
        parts.add(field(field, direction));
      }
    }
    return new Value.Struct(struct, parts);
  }

  private int extraElements(ArrayType array) {
    if (isCramped() || choices.percent(array.count().min() == 0 ? 6 : 45)) {
      return 0;
    }
    return choices.percent(88) ? choices.between(1, 3) : choices.between(4, 10);
  }

  private boolean isCramped() {
    return depth > ROOMY_DEPTH || values > ROOMY_VALUES;
  }

  private Value pointer(PointerType type) {
    if (type.optional() && (isCramped() || choices.percent(20))) {
      return new Value.SpecialPointer(type, 0);
    }
    if (choices.oneIn(250)) {
      return new Value.SpecialPointer(type, choices.below(Value.SpecialPointer.ADDRESSES.size()));
    }
    return new Value.Pointer(
        type, Value.Pointer.UNPLACED, generate(type.target(), type.direction()));
  }

  private Value pages(VmaType type) {
    if (type.optional() && choices.percent(20)) {
      return new Value.SpecialPointer(type, 0);
    }
    Value.Pages earlier =
        !mappings.isEmpty() && choices.percent(80) ? choices.pick(mappings) : null;
    long wanted = earlier != null ? earlier.bytes() / VmaType.PAGE_BYTES : choices.between(1, 4);
    long count = Math.max(type.pages().min(), Math.min(wanted, type.pages().max()));
    count = Math.max(1, Math.min(count, LAST_PAGE));
    long first =
        earlier != null
            ? earlier.offset() / VmaType.PAGE_BYTES
            : LAST_PAGE - choices.between(1, MAPPED_PAGES);
    Value.Pages pages =
        new Value.Pages(
            type,
            Math.min(first, LAST_PAGE - count) * VmaType.PAGE_BYTES,
            count * VmaType.PAGE_BYTES);
    mappings.add(pages);
    return pages;
  }

  private Value handle(ScalarType.Handle type, Direction direction) {
    Variable defines = Defaults.variableFor(type, direction);
    if (direction == Direction.OUT) {
      return new Value.Handle(type, type.defaultValue(), null, defines);
    }
    Variable variable = supply.variableFor(type);
    if (variable != null) {
      return new Value.Handle(type, type.defaultValue(), new Value.Use(variable, 1, 0), defines);
    }
    List<Long> special = type.resource().specialValues();
    // The last ones are the kind's own; those of its ancestors tend to mean "none".
    Resource parent = type.resource().parent();
    List<Long> own =
        special.stream()
            .filter(value -> parent == null || !parent.specialValues().contains(value))
            .toList();
    long literal = choices.pick(own.isEmpty() || choices.oneIn(20) ? special : own);
    return new Value.Handle(type, literal, null, defines);
  }
}
