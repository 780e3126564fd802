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
import java.util.stream.Stream;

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

  /** Empty also for a new mixture of bytes that can change one by one in order, too. */
  Optional<Difference> difference() {
    int[] novel =
        IntStream.range(0, words.size() * Integer.BYTES).filter(at -> sourceOf(at) < 0).toArray();
    return IntStream.of(novel)
        .filter(at -> byteOf(words, at) == (byte) UserMemory.POISON)
        .mapToObj(at -> novel(Kind.UNWRITTEN, at, ", which nothing has written yet"))
        .findFirst()
        .or(() -> IntStream.of(novel).mapToObj(at -> novel(Kind.STALE, at, "")).findFirst())
        .or(this::torn);
  }

  private Difference novel(Kind kind, int at, String remark) {
    String values =
        usual.stream()
            .map(one -> wordAround(one, at))
            .distinct()
            .limit(MAX_SHOWN)
            .collect(Collectors.joining(" or "));
    return new Difference(kind, describe(at) + remark, "that word is " + values);
  }

  /** Two bytes that always change together in order, and here come from different moments. */
  private Optional<Difference> torn() {
    Map<IntList, Integer> firstByPattern = new HashMap<>();
    for (int at = 0; at < words.size() * Integer.BYTES; at++) {
      Integer first = firstByPattern.putIfAbsent(patternOf(at), at);
      if (first != null && sourceOf(first) != sourceOf(at)) {
        String found =
            Stream.of(describe(first), describe(at))
                .distinct()
                .collect(Collectors.joining(" and "));
        return Optional.of(
            new Difference(Kind.TORN, found, "those bytes only ever change together"));
      }
    }
    return Optional.empty();
  }

  /** Which of the usual outputs agree at this byte. */
  private IntList patternOf(int at) {
    Map<Byte, Integer> groups = new HashMap<>();
    IntList pattern = new IntArrayList(usual.size());
    for (IntList one : usual) {
      int group = groups.merge(byteOf(one, at), groups.size(), (known, fresh) -> known);
      pattern.add(group);
    }
    return pattern;
  }

  /** The first usual output that has this byte too, or -1. */
  private int sourceOf(int at) {
    return IntStream.range(0, usual.size())
        .filter(i -> byteOf(usual.get(i), at) == byteOf(words, at))
        .findFirst()
        .orElse(-1);
  }

  private String describe(int at) {
    return "%s at byte %d".formatted(wordAround(words, at), at - at % Integer.BYTES);
  }

  private static byte byteOf(IntList words, int at) {
    return (byte) (words.getInt(at / Integer.BYTES) >>> (at % Integer.BYTES * Byte.SIZE));
  }

  private static String wordAround(IntList words, int at) {
    return "0x" + Integer.toHexString(words.getInt(at / Integer.BYTES));
  }
}
