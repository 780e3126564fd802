package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.type.Bounds;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Works out the numbers of one declaration. A missing constant counts as 1, and is remembered. */
final class Numbers {
  /** The largest count of elements, bytes or pages that a type may ask for. */
  static final long MAX_COUNT = 1L << 32;

  private final ConstantTable constants;
  private @Nullable Term firstMissing;

  Numbers(ConstantTable constants) {
    this.constants = constants;
  }

  @Nullable Term firstMissing() {
    return firstMissing;
  }

  long value(Term term) {
    if (term.weight() != 1 || term.kind() == Term.Kind.STRING) {
      throw term.error("is not a number. Write a number or a constant's name");
    }
    if (term.kind() == Term.Kind.NUMBER) {
      return Long.parseLong(term.text());
    }
    OptionalLong value = constants.value(term.text());
    if (value.isEmpty() && firstMissing == null) {
      firstMissing = term;
    }
    return value.orElse(1);
  }

  /** The low end of {@code low:high}, or the one number. */
  long low(Term range) {
    return value(range.arguments().isEmpty() ? range.head() : range);
  }

  /** The high end of {@code low:high}, or the one number. */
  long high(Term range) {
    return value(range.tail().size() == 1 ? range.tail().get(0) : range);
  }

  /** Reads {@code n} or {@code low:high} as a count. */
  Bounds bounds(Term term) {
    long min = low(term);
    long max = high(term);
    require(0 <= min && min <= max, term, "is no range of counts. Write low:high, from 0 up");
    if (min < 0 || min > MAX_COUNT) {
      throw term.error("is over the limit of " + MAX_COUNT + ". Use a smaller count");
    }
    return new Bounds(min, Math.max(min, max));
  }

  /** Refuses bad numbers, unless a missing constant may be to blame. */
  void require(boolean holds, Term term, String predicate) {
    if (!holds && firstMissing == null) {
      throw term.error(predicate);
    }
  }
}
