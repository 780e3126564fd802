package dev.ozz.syzlang.type;

import java.util.List;
import java.util.function.ToLongFunction;

/** The expression of an {@code if[...]} attribute. Any result but 0 is true. */
public sealed interface Condition {
  /** Works the expression out, given the integer that lies at each path. */
  long evaluate(ToLongFunction<List<String>> valueAt);

  /** A constant operand. */
  record Literal(long value) implements Condition {
    @Override
    public long evaluate(ToLongFunction<List<String>> valueAt) {
      return value;
    }
  }

  /** The operand {@code value[path]}. */
  record ValueAt(List<String> path) implements Condition {
    @Override
    public long evaluate(ToLongFunction<List<String>> valueAt) {
      return valueAt.applyAsLong(path);
    }
  }

  /** Two operands and their operator. */
  record Binary(Operator operator, Condition left, Condition right) implements Condition {
    @Override
    public long evaluate(ToLongFunction<List<String>> valueAt) {
      long first = left.evaluate(valueAt);
      long second = right.evaluate(valueAt);
      return switch (operator) {
        case AND -> first & second;
        case EQUAL -> first == second ? 1 : 0;
        case NOT_EQUAL -> first != second ? 1 : 0;
        case OR -> (first | second) != 0 ? 1 : 0;
      };
    }
  }

  /** {@code &}, {@code ==}, {@code !=} and {@code ||}. */
  enum Operator {
    AND,
    EQUAL,
    NOT_EQUAL,
    OR
  }
}
