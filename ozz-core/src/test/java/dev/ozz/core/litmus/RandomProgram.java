package dev.ozz.core.litmus;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Two threads of accesses of mixed sizes to two words. A state is the words, then each read. */
record RandomProgram(List<List<Access>> threads) {
  static final int BYTES = 16;
  private static final int WORDS = BYTES / Long.BYTES;
  private static final int LENGTH = 3;

  /**
   * A load, a store or an exchange.
   *
   * @param id tells the accesses apart: each byte written is id + 1, and the read has this slot
   * @param ordered makes it an acquire or a release
   */
  record Access(
      int id, boolean reads, boolean writes, int offset, int size, boolean ordered, String after) {
    String inC() {
      String pointer = "(u%d *)(litmus_address(0) + %d)".formatted(size * 8, offset);
      String value = "(u%d)(%d * 0x0101010101010101UL)".formatted(size * 8, id + 1);
      String load = ordered ? "smp_load_acquire(%s)" : "READ_ONCE(*%s)";
      String store = ordered ? "smp_store_release(%s, %s)" : "WRITE_ONCE(*%s, %s)";
      String swap = ordered ? "xchg_acquire(%s, %s)" : "xchg_relaxed(%s, %s)";
      String access = (reads ? (writes ? swap : load) : store).formatted(pointer, value);
      return (reads ? "__sanitizer_cov_litmus_save(" + id + ", " + access + ")" : access)
          + "; "
          + after
          + "\n";
    }

    boolean covers(int at) {
      return at >= offset && at < offset + size;
    }
  }

  static RandomProgram draw(Random random, boolean fenced) {
    List<Access> all = new ArrayList<>();
    for (int id = 0; id < 2 * LENGTH; id++) {
      int kind = random.nextInt(9);
      int size = 1 << random.nextInt(4);
      // Near the start of a word, so that accesses often overlap.
      int offset = random.nextInt(WORDS) * Long.BYTES + random.nextInt(3) / size * size;
      String weak = List.of("", "", "", "", "smp_wmb();", "smp_rmb();").get(random.nextInt(6));
      boolean ordered = random.nextInt(6) == 0;
      all.add(
          new Access(id, kind < 5, kind > 3, offset, size, ordered, fenced ? "smp_mb();" : weak));
    }
    return new RandomProgram(List.of(all.subList(0, LENGTH), all.subList(LENGTH, 2 * LENGTH)));
  }

  TranslatedTest translated() {
    return new TranslatedTest(
        List.of(),
        threads.stream().map(t -> String.join("", t.stream().map(Access::inC).toList())).toList(),
        IntStream.range(0, WORDS + 2 * LENGTH)
            .mapToObj(i -> i < WORDS ? i : Layout.VARIABLES + i - WORDS)
            .toList());
  }

  /** The final states of every interleaving, with nothing reordered. */
  Set<List<Value>> sequentialStates() {
    Set<List<Value>> states = new HashSet<>();
    for (int turns = 0; turns < 1 << 2 * LENGTH; turns++) {
      if (Integer.bitCount(turns) == LENGTH) {
        states.add(interleave(turns));
      }
    }
    return states;
  }

  private List<Value> interleave(int turns) {
    long[] state = new long[WORDS + 2 * LENGTH];
    int[] done = new int[2];
    for (int turn = 0; turn < 2 * LENGTH; turn++) {
      int thread = turns >> turn & 1;
      Access access = threads.get(thread).get(done[thread]++);
      int word = access.offset() / Long.BYTES;
      int shift = access.offset() % Long.BYTES * Byte.SIZE;
      long mask = -1L >>> (Long.SIZE - access.size() * Byte.SIZE) << shift;
      if (access.reads()) {
        state[WORDS + access.id()] = (state[word] & mask) >>> shift;
      }
      if (access.writes()) {
        state[word] = (state[word] & ~mask) | ((access.id() + 1) * 0x0101010101010101L & mask);
      }
    }
    return Arrays.stream(state).mapToObj(Value::of).toList();
  }

  /** All that a state says of one byte: its last value, and what each read of it got. */
  List<Long> historyOf(int at, List<Value> state) {
    List<Long> history = new ArrayList<>();
    history.add(state.get(at / Long.BYTES).number() >>> at % Long.BYTES * Byte.SIZE & 0xff);
    threads.stream()
        .flatMap(List::stream)
        .filter(access -> access.reads() && access.covers(at))
        .map(a -> state.get(WORDS + a.id()).number() >>> (at - a.offset()) * Byte.SIZE & 0xff)
        .forEach(history::add);
    return history;
  }
}
