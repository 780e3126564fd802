package dev.ozz.core.oracle;

import dev.ozz.core.vm.UserMemory;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Compares some words of user memory with all that in-order schedules have left there. */
final class DataComparison {
  private static final int MAX_SHOWN = 3;

  private final IntList words;
  private final List<IntList> usual;

  /** What is wrong with the words. */
  enum Kind {
    UNWRITTEN,
    STALE,
    TORN
  }

  /** {@code found} and {@code usual} are phrases for a report. */
  record Difference(Kind kind, String found, String usual) {}

  /** All lists have one length, and {@code usual} has at least one. */
  DataComparison(IntList words, List<IntList> usual) {
    this.words = words;
    this.usual = usual;
  }

  /** Empty also for a new mixture of words that can change one by one in order, too. */
  Optional<Difference> difference() {
    int[] novel = IntStream.range(0, words.size()).filter(i -> sourceOf(i) < 0).toArray();
    return IntStream.of(novel)
        .filter(this::isPoison)
        .mapToObj(i -> novel(Kind.UNWRITTEN, i, ", which nothing has written yet"))
        .findFirst()
        .or(() -> IntStream.of(novel).mapToObj(i -> novel(Kind.STALE, i, "")).findFirst())
        .or(this::torn);
  }

  /** A narrow field shows as a few bytes of the poison. */
  private boolean isPoison(int index) {
    return IntStream.range(0, Integer.BYTES)
        .map(position -> 0xff << (position * Byte.SIZE))
        .anyMatch(
            mask ->
                (words.getInt(index) & mask) == (UserMemory.POISON & mask)
                    && usual.stream()
                        .noneMatch(one -> ((one.getInt(index) ^ words.getInt(index)) & mask) == 0));
  }

  private Difference novel(Kind kind, int index, String remark) {
    String values =
        usual.stream()
            .map(one -> hex(one.getInt(index)))
            .distinct()
            .limit(MAX_SHOWN)
            .collect(Collectors.joining(" or "));
    return new Difference(kind, at(index) + remark, "that word is " + values);
  }

  /** Two words that always change together in order, and here come from different moments. */
  private Optional<Difference> torn() {
    Map<IntList, Integer> firstByPattern = new HashMap<>();
    for (int index = 0; index < words.size(); index++) {
      Integer first = firstByPattern.putIfAbsent(patternOf(index), index);
      if (first != null && sourceOf(first) != sourceOf(index)) {
        return Optional.of(
            new Difference(
                Kind.TORN,
                at(first) + " and " + at(index),
                "those two words only ever change together"));
      }
    }
    return Optional.empty();
  }

  /** Which of the usual outputs agree at this word. */
  private IntList patternOf(int index) {
    Map<Integer, Integer> groups = new HashMap<>();
    IntList pattern = new IntArrayList(usual.size());
    usual.forEach(
        one -> pattern.add((int) groups.merge(one.getInt(index), groups.size(), (a, b) -> a)));
    return pattern;
  }

  /** The first usual output that has this word too, or -1. */
  private int sourceOf(int index) {
    return IntStream.range(0, usual.size())
        .filter(i -> usual.get(i).getInt(index) == words.getInt(index))
        .findFirst()
        .orElse(-1);
  }

  private String at(int index) {
    return "%s at byte %d".formatted(hex(words.getInt(index)), index * Integer.BYTES);
  }

  private static String hex(int word) {
    return "0x" + Integer.toHexString(word);
  }
}
