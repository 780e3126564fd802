package dev.ozz.syzlang.compiler;

import static java.util.Objects.requireNonNull;

import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.type.ArrayType;
import dev.ozz.syzlang.type.CompositeType;
import dev.ozz.syzlang.type.Condition;
import dev.ozz.syzlang.type.Field;
import dev.ozz.syzlang.type.PointerType;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.StructType;
import dev.ozz.syzlang.type.Syscall;
import dev.ozz.syzlang.type.Type;
import dev.ozz.syzlang.type.UnionType;
import dev.ozz.syzlang.type.VmaType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks that arguments fit registers, and that lengths and conditions name something. */
final class ReferenceChecker {
  private final Set<String> typeNames = new HashSet<>();

  ReferenceChecker(Namespace names) {
    names.types().forEach(type -> typeNames.add(type.name()));
  }

  void checkCall(Syscall call, Position position) {
    for (Field argument : call.arguments()) {
      if (!fitsRegister(argument.type())) {
        throw position.error(
            "argument " + argument.name() + " does not fit a register. Pass it by ptr[...]");
      }
      checkType(argument.type(), call.arguments(), position.toString());
    }
  }

  /** A union is passed over, since its options may name the fields of any struct that holds it. */
  void checkStruct(StructType struct) {
    for (Field field : struct.fields()) {
      checkType(field.type(), struct.fields(), struct.origin());
    }
  }

  private static boolean fitsRegister(Type type) {
    if (type instanceof UnionType union) {
      return union.fields().stream().allMatch(option -> fitsRegister(option.type()));
    }
    return type instanceof PointerType
        || type instanceof VmaType
        || (type instanceof ScalarType scalar && !scalar.storage().isText());
  }

  private void checkType(Type type, List<Field> siblings, String origin) {
    if (type instanceof ScalarType.Length length) {
      checkPath(length.path(), siblings, origin);
    } else if (type instanceof PointerType pointer) {
      checkType(pointer.target(), siblings, origin);
    } else if (type instanceof ArrayType array) {
      checkType(array.element(), siblings, origin);
    } else if (type instanceof UnionType union
        && union.name().equals(UnionType.CONDITIONAL_FIELD)) {
      Field value = union.fields().get(0);
      checkType(value.type(), siblings, union.origin());
      checkCondition(requireNonNull(value.condition()), siblings, union.origin());
    }
  }

  private void checkCondition(Condition condition, List<Field> siblings, String origin) {
    if (condition instanceof Condition.ValueAt operand) {
      checkPath(operand.path(), siblings, origin);
    } else if (condition instanceof Condition.Binary binary) {
      checkCondition(binary.left(), siblings, origin);
      checkCondition(binary.right(), siblings, origin);
    }
  }

  private void checkPath(List<String> path, List<Field> siblings, String origin) {
    String first = path.get(0);
    if (Field.indexOf(siblings, first) < 0
        && (first.equals("parent") || first.equals("syscall") || typeNames.contains(first))) {
      return;
    }
    List<Field> fields = siblings;
    for (String step : path) {
      int index = Field.indexOf(fields, step);
      if (index < 0) {
        throw new SyzlangException(
            "%s: the path %s names no field %s. Correct the name."
                .formatted(origin, String.join(":", path), step));
      }
      Type type = fields.get(index).type();
      while (type instanceof PointerType pointer) {
        type = pointer.target();
      }
      fields = type instanceof CompositeType composite ? composite.fields() : List.of();
    }
  }
}
