package dev.ozz.syzlang.generate;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/** The few kinds of random choice that generation makes. */
record RandomChoices(RandomGenerator random) {
  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }

  /** From 0 up to, but not including, the bound. */
  int below(int bound) {
    return random.nextInt(bound);
  }

  /** Both ends are included. */
  int between(int low, int high) {
    return low + random.nextInt(high - low + 1);
  }

  /** From 0 to {@code max}, which is unsigned and included. */
  long upTo(long max) {
    return max == -1 ? random.nextLong() : Long.remainderUnsigned(random.nextLong(), max + 1);
  }

  <T> T pick(List<T> items) {
    return items.get(below(items.size()));
  }

  /** Picks in proportion to weights, which must be positive. */
  <T> T pick(List<T> items, ToDoubleFunction<T> weight) {
    double[] sums = new double[items.size()];
    double total = 0;
    for (int i = 0; i < sums.length; i++) {
      total += weight.applyAsDouble(items.get(i));
      sums[i] = total;
    }
    return items.get(pickBySums(sums));
  }

  /** Picks a position, given the running totals of the weights. */
  int pickBySums(double[] sums) {
    int found = Arrays.binarySearch(sums, random.nextDouble() * sums[sums.length - 1]);
    return Math.min(found < 0 ? -found - 1 : found, sums.length - 1);
  }
}
