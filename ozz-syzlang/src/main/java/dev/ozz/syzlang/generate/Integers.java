package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.type.ScalarType;
import java.util.List;

/** Makes and changes integers: valid for their type far more often than not. */
final class Integers {
  private static final int JUNK_PERCENT = 2;

  private final RandomChoices choices;

  Integers(RandomChoices choices) {
    this.choices = choices;
  }

  /** Whether programs can usefully hold more than one value of this type. */
  static boolean varies(ScalarType type) {
    return type instanceof ScalarType.Plain
        || type instanceof ScalarType.Range
        || type instanceof ScalarType.Flags
        || type instanceof ScalarType.PerProcess;
  }

  long generate(ScalarType type) {
    if (!varies(type)) {
      return type.defaultValue();
    }
    if (type instanceof ScalarType.PerProcess range) {
      return choices.upTo(range.count() - 1);
    }
    long number;
    if (type instanceof ScalarType.Range range && !choices.percent(JUNK_PERCENT)) {
      number = inRange(range);
    } else if (type instanceof ScalarType.Flags flags && !choices.percent(JUNK_PERCENT)) {
      number = flags.bitMask() ? subset(flags.members()) : member(flags.members());
    } else {
      number = any(type.storage().bits());
    }
    return type.storage().cut(number);
  }

  long mutate(ScalarType type, long old) {
    if (type instanceof ScalarType.Flags flags && flags.bitMask() && choices.percent(60)) {
      return type.storage().cut(old ^ choices.pick(flags.members()));
    }
    boolean free = type instanceof ScalarType.Plain || type instanceof ScalarType.Length;
    if (type instanceof ScalarType.PerProcess
        || (varies(type) && choices.percent(free ? 50 : 90))) {
      return generate(type);
    }
    long number =
        switch (choices.below(3)) {
          case 0 -> old + choices.between(1, 4);
          case 1 -> old - choices.between(1, 4);
          default -> old ^ (1L << choices.below(type.storage().bits()));
        };
    return type.storage().cut(number);
  }

  /** Small numbers mostly, then those around a power of two, and seldom noise. */
  long any(int bits) {
    int roll = choices.below(100);
    if (roll < 45) {
      return choices.below(4);
    }
    if (roll < 70) {
      return choices.below(65);
    }
    if (roll < 88) {
      return (1L << choices.below(choices.percent(60) ? Math.min(bits, 17) : bits))
          + choices.between(-1, 1);
    }
    return roll < 94 ? -choices.between(1, 4) : choices.random().nextLong();
  }

  private long inRange(ScalarType.Range range) {
    long steps = Long.divideUnsigned(range.high() - range.low(), range.step());
    long chosen = choices.upTo(steps);
    if (Long.compareUnsigned(steps, 8) > 0 && choices.percent(40)) {
      chosen = choices.oneIn(4) ? steps : choices.below(4);
    }
    return range.low() + chosen * range.step();
  }

  private long subset(List<Long> members) {
    long number = 0;
    if (choices.percent(80)) {
      do {
        number |= choices.pick(members);
      } while (choices.percent(45));
    }
    return number;
  }

  /** Members that share bits are mostly alternatives, but some sets mix those with flags. */
  private long member(List<Long> members) {
    long number = choices.pick(members);
    while (choices.percent(12)) {
      number |= choices.pick(members);
    }
    return number;
  }
}
