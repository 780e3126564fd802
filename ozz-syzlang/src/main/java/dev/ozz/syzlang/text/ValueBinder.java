package dev.ozz.syzlang.text;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.program.DataArea;
import dev.ozz.syzlang.program.Defaults;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.program.Variable;
import dev.ozz.syzlang.type.AnyTypes;
import dev.ozz.syzlang.type.ArrayType;
import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.Field;
import dev.ozz.syzlang.type.PointerType;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.StructType;
import dev.ozz.syzlang.type.Syscall;
import dev.ozz.syzlang.type.Type;
import dev.ozz.syzlang.type.UnionType;
import dev.ozz.syzlang.type.VmaType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads written arguments against their types. */
final class ValueBinder {
  private final Diagnostics diagnostics;
  private final DataBinder data;
  private final Map<String, Variable> results;
  private final Map<String, Variable> captured = new HashMap<>();
  private final Set<Value> automatic = Collections.newSetFromMap(new IdentityHashMap<>());

  /** {@code results} are those of earlier calls. */
  ValueBinder(Diagnostics diagnostics, DataBinder data, Map<String, Variable> results) {
    this.diagnostics = diagnostics;
    this.data = data;
    this.results = results;
  }

  /** The results that this call's memory names. */
  Map<String, Variable> captured() {
    return captured;
  }

  /** Whether this very value was written as {@code AUTO}. */
  boolean isAutomatic(Value value) {
    return automatic.contains(value);
  }

  List<Value> arguments(Syscall call, List<Node> nodes) {
    List<Node> plain = new ArrayList<>();
    for (Node node : nodes) {
      plain.add(withoutCaptures(node));
    }
    return fields(call.name(), "arguments", call.arguments(), plain, Direction.IN);
  }

  /** Nothing can be read back from a register. */
  private Node withoutCaptures(Node argument) {
    if (argument instanceof Node.Capture capture) {
      return withoutCaptures(ignored(capture));
    }
    return argument instanceof Node.Option option
        ? new Node.Option(option.name(), withoutCaptures(option.value()))
        : argument;
  }

  private List<Value> fields(
      String holder, String noun, List<Field> fields, List<Node> nodes, Direction direction) {
    checkCount(holder, noun, nodes.size(), fields.size());
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      values.add(field(i < nodes.size() ? nodes.get(i) : Node.Word.NIL, fields.get(i), direction));
    }
    return values;
  }

  private void checkCount(String holder, String noun, int written, long wanted) {
    if (written != wanted) {
      diagnostics.repair(
          holder + " takes " + wanted + " " + noun + ", not " + written,
          written < wanted ? ProgramParser.FILLS_WITH_DEFAULTS : "skips the extra ones");
    }
  }

  private Value field(Node node, Field field, Direction holder) {
    return bind(node, field.type(), field.directionWithin(holder), field.name());
  }

  private Value bind(Node node, Type type, Direction direction, String name) {
    if (node instanceof Node.Word word) {
      return word == Node.Word.NIL ? defaultOf(type, direction) : auto(type, direction, name);
    }
    if (node instanceof Node.Capture capture) {
      return capture(capture, type, direction, name);
    }
    if (node instanceof Node.Reference reference) {
      return reference(reference, type, direction, name);
    }
    Value value = literal(node, type, direction, name);
    if (value != null) {
      return value;
    }
    diagnostics.repair(name + " is written in the wrong form for its type", "takes the default");
    return defaultOf(type, direction);
  }

  /** Returns null if the form does not suit the type. */
  private @Nullable Value literal(Node node, Type type, Direction direction, String name) {
    if (node instanceof Node.Numeral numeral) {
      return numeral(numeral.value(), type, direction, name);
    }
    if (node instanceof Node.Address address) {
      if (type instanceof PointerType pointer) {
        return pointer(address, pointer, name);
      }
      return type instanceof VmaType vma ? pages(address, vma) : null;
    }
    if (node instanceof Node.Members members) {
      return members(members, type, direction, name);
    }
    if (node instanceof Node.Option option && type instanceof UnionType union) {
      return option(option, union, direction);
    }
    if (type instanceof BufferType buffer) {
      if (node instanceof Node.Image image && buffer.kind() == BufferType.Kind.IMAGE) {
        return data.image(image, buffer);
      }
      return node instanceof Node.Bytes bytes ? data.bytes(bytes, buffer, direction) : null;
    }
    return null;
  }

  Value defaultOf(Type type, Direction direction) {
    Value value = Defaults.of(type, direction);
    count(value);
    return value;
  }

  private void count(Value value) {
    diagnostics.count(1, value instanceof Value.Data ? value.size() : 0);
    value.parts().forEach(this::count);
  }

  private Value auto(Type type, Direction direction, String name) {
    if (type instanceof StructType struct) {
      List<Value> parts = new ArrayList<>();
      struct.fields().forEach(field -> parts.add(field(Node.Word.AUTO, field, direction)));
      return new Value.Struct(struct, parts);
    }
    if (!(type instanceof ScalarType.Constant
        || type instanceof ScalarType.Length
        || type instanceof ScalarType.Checksum)) {
      throw diagnostics.error(
          name + " is no constant, length or checksum, so it cannot be AUTO", "Write its value");
    }
    Value value = defaultOf(type, direction);
    automatic.add(value);
    return value;
  }

  private Value capture(Node.Capture node, Type type, Direction direction, String name) {
    if (!(type instanceof ScalarType.Handle kind) || kind.storage().isText()) {
      return bind(ignored(node), type, direction, name);
    }
    Value.Handle handle = (Value.Handle) bind(node.value(), type, direction, name);
    Variable variable = handle.defines() != null ? handle.defines() : new Variable(kind.resource());
    captured.put(node.name(), variable);
    return new Value.Handle(kind, handle.literal(), handle.use(), variable);
  }

  private Node ignored(Node.Capture node) {
    diagnostics.repair(
        SourceText.excerpt(node.name()) + " captures something that is no resource in memory",
        "ignores the capture");
    return node.value();
  }

  private Value reference(Node.Reference node, Type type, Direction direction, String name) {
    String result = SourceText.excerpt(node.name());
    if (!(type instanceof ScalarType.Handle kind)) {
      throw diagnostics.error(
          name + " is no resource, so it cannot take " + result, "Write a value");
    }
    Variable variable = results.get(node.name());
    if (variable == null) {
      diagnostics.repair("no earlier call defines " + result, "takes the default");
      return defaultOf(type, direction);
    }
    Value.Use use = new Value.Use(variable, node.divisor(), node.addend());
    return new Value.Handle(kind, kind.defaultValue(), use, Defaults.variableFor(kind, direction));
  }

  private @Nullable Value numeral(long number, Type type, Direction direction, String name) {
    if (type instanceof ScalarType.Handle kind) {
      return new Value.Handle(kind, number, null, Defaults.variableFor(kind, direction));
    }
    if (type instanceof PointerType || type instanceof VmaType) {
      int index = (int) Long.remainderUnsigned(-number, Value.SpecialPointer.ADDRESSES.size());
      return new Value.SpecialPointer(type, index);
    }
    return type instanceof ScalarType scalar ? scalar(number, scalar, direction, name) : null;
  }

  private Value scalar(long number, ScalarType type, Direction direction, String name) {
    if (number == type.defaultValue()) {
      return new Value.Scalar(type, number);
    }
    if (direction == Direction.OUT && !(type instanceof ScalarType.Length)) {
      if (number != 0) {
        diagnostics.repair(name + " is output, but has a value", "takes the default");
      }
      return defaultOf(type, direction);
    }
    if (type instanceof ScalarType.Checksum) {
      throw diagnostics.error("the checksum " + name + " has a value", "Write 0x0 or AUTO");
    }
    if (type instanceof ScalarType.PerProcess range
        && Long.compareUnsigned(number, range.count()) >= 0) {
      throw diagnostics.error(
          name + " is outside its per-process range", "Use a value below " + range.count());
    }
    return new Value.Scalar(type, number);
  }

  private Value pointer(Node.Address node, PointerType type, String name) {
    Type target = node.flattened() && AnyTypes.allowedFor(type) ? AnyTypes.PIECES : type.target();
    Value value = bind(node.target(), target, type.direction(), name);
    long offset = node.address().orElse(DataArea.WRITTEN_BASE) - DataArea.WRITTEN_BASE;
    checkInside(offset, value.size());
    return new Value.Pointer(
        type, node.address().isPresent() ? offset : Value.Pointer.UNPLACED, value);
  }

  private Value pages(Node.Address node, VmaType type) {
    if (node.address().isEmpty()) {
      throw diagnostics.error("a vma cannot be &AUTO", "Write &(0x7f0000002000/0x1000)=nil");
    }
    long offset = (node.address().getAsLong() - DataArea.WRITTEN_BASE) & -VmaType.PAGE_BYTES;
    long length = node.length().orElse(0);
    checkInside(offset, length);
    long bytes = (Math.max(length, 1) + VmaType.PAGE_BYTES - 1) & -VmaType.PAGE_BYTES;
    return new Value.Pages(type, offset, bytes);
  }

  private void checkInside(long offset, long bytes) {
    if (!DataArea.contains(offset, bytes)) {
      throw diagnostics.error(
          "%s bytes at 0x%x lie outside the data area"
              .formatted(Long.toUnsignedString(bytes), DataArea.WRITTEN_BASE + offset),
          "Use the 16 MiB from 0x7f0000000000, or &AUTO");
    }
  }

  private @Nullable Value members(Node.Members node, Type type, Direction direction, String name) {
    if (node.struct() && type instanceof StructType struct) {
      return new Value.Struct(
          struct, fields(struct.name(), "fields", struct.fields(), node.items(), direction));
    }
    if (node.struct() || !(type instanceof ArrayType array)) {
      return null;
    }
    List<Node> items = node.items();
    long count = array.count().isFixed() ? array.count().min() : items.size();
    checkCount(name, "elements", items.size(), count);
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Node item = i < items.size() ? items.get(i) : Node.Word.NIL;
      values.add(bind(item, array.element(), direction, name));
    }
    return new Value.Array(array, values);
  }

  private Value option(Node.Option node, UnionType union, Direction direction) {
    int index = Field.indexOf(union.fields(), node.name());
    if (index < 0) {
      diagnostics.repair(
          union.name() + " has no option " + SourceText.excerpt(node.name()), "takes the default");
      return defaultOf(union, direction);
    }
    Value value = field(node.value(), union.fields().get(index), direction);
    return new Value.Choice(union, index, value, true);
  }
}
