package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.type.ScalarType;
import java.util.List;

/** Makes and changes integers: valid for their type far more often than not. */
final class Integers {
  private static final int JUNK_PERCENT = 2;

  private final Dice dice;

  Integers(Dice dice) {
    this.dice = dice;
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
      return dice.upTo(range.count() - 1);
    }
    long number;
    if (type instanceof ScalarType.Range range && !dice.percent(JUNK_PERCENT)) {
      number = inRange(range);
    } else if (type instanceof ScalarType.Flags flags && !dice.percent(JUNK_PERCENT)) {
      number = flags.bitMask() ? subset(flags.members()) : member(flags.members());
    } else {
      number = any(type.storage().bits());
    }
    return type.storage().cut(number);
  }

  long mutate(ScalarType type, long old) {
    if (type instanceof ScalarType.Flags flags && flags.bitMask() && dice.percent(60)) {
      return type.storage().cut(old ^ dice.pick(flags.members()));
    }
    boolean free = type instanceof ScalarType.Plain || type instanceof ScalarType.Length;
    if (type instanceof ScalarType.PerProcess || (varies(type) && dice.percent(free ? 50 : 90))) {
      return generate(type);
    }
    long number =
        switch (dice.below(3)) {
          case 0 -> old + dice.between(1, 4);
          case 1 -> old - dice.between(1, 4);
          default -> old ^ (1L << dice.below(type.storage().bits()));
        };
    return type.storage().cut(number);
  }

  /** Small numbers mostly, then those around a power of two, and seldom noise. */
  long any(int bits) {
    int roll = dice.below(100);
    if (roll < 45) {
      return dice.below(4);
    }
    if (roll < 70) {
      return dice.below(65);
    }
    if (roll < 88) {
      return (1L << dice.below(dice.percent(60) ? Math.min(bits, 17) : bits)) + dice.between(-1, 1);
    }
    return roll < 94 ? -dice.between(1, 4) : dice.random().nextLong();
  }

  private long inRange(ScalarType.Range range) {
    long steps = Long.divideUnsigned(range.high() - range.low(), range.step());
    long chosen = dice.upTo(steps);
    if (Long.compareUnsigned(steps, 8) > 0 && dice.percent(40)) {
      chosen = dice.oneIn(4) ? steps : dice.below(4);
    }
    return range.low() + chosen * range.step();
  }

  private long subset(List<Long> members) {
    long number = 0;
    if (dice.percent(80)) {
      do {
        number |= dice.pick(members);
      } while (dice.percent(45));
    }
    return number;
  }

  /** Members that share bits are mostly alternatives, but some sets mix those with flags. */
  private long member(List<Long> members) {
    long number = dice.pick(members);
    while (dice.percent(12)) {
      number |= dice.pick(members);
    }
    return number;
  }
}
