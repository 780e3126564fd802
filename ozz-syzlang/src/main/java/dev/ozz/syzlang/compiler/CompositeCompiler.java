package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.CompositeType;
import dev.ozz.syzlang.type.Condition;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.Field;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.StructType;
import dev.ozz.syzlang.type.Type;
import dev.ozz.syzlang.type.UnionType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gives one struct or union, or one instance of a template, its fields and attributes. */
final class CompositeCompiler {
  private static final long MAX_ALIGNMENT = 1 << 30;
  private static final Map<String, Condition.Operator> OPERATORS =
      Map.of(
          "&", Condition.Operator.AND,
          "==", Condition.Operator.EQUAL,
          "!=", Condition.Operator.NOT_EQUAL,
          "||", Condition.Operator.OR);

  private final Compilation compilation;
  private final Declaration.Composite declaration;
  private final Map<String, Term> bindings;
  private final CompositeType type;
  private final TypeCompiler types;
  private boolean packed;
  private boolean varlen;
  private int alignment;
  private long size;
  private int overlay = -1;

  CompositeCompiler(
      Compilation compilation, Declaration.Composite declaration, Term use, CompositeType type) {
    this.compilation = compilation;
    this.declaration = declaration;
    this.bindings = Namespace.bind(declaration.parameters(), use);
    this.type = type;
    this.types = new TypeCompiler(compilation);
  }

  void define() {
    if (declaration.members().isEmpty()) {
      throw error("is empty. Give it a field");
    }
    declaration.attributes().forEach(term -> readAttribute(term.substitute(bindings)));
    List<Field> fields = new ArrayList<>();
    for (Declaration.Member member : declaration.members()) {
      fields.add(field(member, fields.size()));
    }
    if (type instanceof UnionType union) {
      if (fields.get(fields.size() - 1).condition() != null) {
        throw error("has a condition on its last option. End it with one that always fits");
      }
      union.define(fields, varlen, size);
    } else {
      ((StructType) type)
          .define(overlaid(fields), new StructType.Attributes(packed, alignment, size, overlay));
    }
  }

  /** Checks what depends on sizes, which are known only when every type is defined. */
  void checkLayout() {
    List<Field> fields = type.fields();
    for (int i = 0; i < fields.size(); i++) {
      boolean endsLayout = i == fields.size() - 1 || i == overlay - 1;
      boolean allowed = declaration.union() ? type.isVariable() : packed || endsLayout;
      if (fields.get(i).type().isVariable() && !allowed) {
        String fix = declaration.union() ? "Add [varlen]" : "Put it last, or add [packed]";
        throw declaration
            .members()
            .get(i)
            .position()
            .error(fields.get(i).name() + " has a variable size. " + fix);
      }
    }
    if (size != 0 && type.size() != size && types.numbers().firstMissing() == null) {
      String actual = type.isVariable() ? "a variable size" : type.size() + " bytes";
      throw error("has " + actual + ", so size[" + size + "] cannot hold. Change or drop it");
    }
  }

  private void readAttribute(Term attribute) {
    boolean union = declaration.union();
    if (attribute.is(union ? "varlen" : "packed")) {
      varlen = union;
      packed = !union;
    } else if (attribute.text().equals("size")) {
      size = types.numbers().bounds(attribute.arguments(1, 1, "size[bytes]").get(0)).min();
    } else if (attribute.text().equals("align") && !union) {
      long bytes = types.numbers().value(attribute.arguments(1, 1, "align[bytes]").get(0));
      if (bytes < 1 || bytes > MAX_ALIGNMENT || Long.bitCount(bytes) != 1) {
        throw attribute.error("is no alignment. Use a power of two");
      }
      alignment = (int) bytes;
    } else {
      throw attribute.error(
          "is no attribute here. Use " + (union ? "varlen or size" : "packed, align or size"));
    }
  }

  private Field field(Declaration.Member member, int index) {
    Type fieldType = types.inMemory(member.type().substitute(bindings));
    Direction direction = null;
    Condition condition = null;
    for (Term written : member.attributes()) {
      Term attribute = written.substitute(bindings);
      if (TypeCompiler.direction(attribute) != null) {
        direction = TypeCompiler.direction(attribute);
      } else if (attribute.text().equals("if")) {
        condition = condition(attribute.arguments(1, 1, "if[expression]").get(0));
      } else if (attribute.is("out_overlay") && !declaration.union() && index > 0 && overlay < 0) {
        overlay = index;
      } else {
        throw attribute.error(
            "is no attribute here. Use in, out, inout, if, or one out_overlay after a first field");
      }
    }
    if (condition == null || declaration.union()) {
      return new Field(member.name(), fieldType, direction, condition);
    }
    if (fieldType instanceof ScalarType scalar && scalar.storage().bitLength() != 0) {
      throw member.position().error("a bitfield cannot have a condition. Use a whole integer");
    }
    return new Field(member.name(), presentIf(member, fieldType, condition), direction, null);
  }

  private UnionType presentIf(Declaration.Member member, Type value, Condition condition) {
    Condition opposite =
        new Condition.Binary(Condition.Operator.EQUAL, condition, new Condition.Literal(0));
    UnionType union = new UnionType(UnionType.CONDITIONAL_FIELD, member.position().toString());
    union.define(
        List.of(
            new Field("value", value, null, condition),
            new Field("void", BufferType.VOID, null, opposite)),
        true,
        0);
    compilation.register(union);
    return union;
  }

  private List<Field> overlaid(List<Field> fields) {
    for (int i = 0; overlay >= 0 && i < fields.size(); i++) {
      Field field = fields.get(i);
      Direction side = field.directionWithin(i < overlay ? Direction.IN : Direction.OUT);
      fields.set(i, new Field(field.name(), field.type(), side, null));
    }
    return fields;
  }

  private Condition condition(Term term) {
    Condition.Operator operator = OPERATORS.get(term.text());
    if (term.kind() == Term.Kind.OPERATOR && operator != null) {
      return new Condition.Binary(
          operator, condition(term.arguments().get(0)), condition(term.arguments().get(1)));
    }
    if (term.isName() && term.text().equals("value")) {
      return new Condition.ValueAt(term.arguments(1, 1, "value[path]").get(0).path());
    }
    return new Condition.Literal(types.numbers().value(term));
  }

  private SyzlangException error(String predicate) {
    return declaration.position().error(declaration.name() + " " + predicate);
  }
}
