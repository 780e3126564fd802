package dev.ozz.core.fuzz;

import dev.ozz.core.programs.Seed;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;

/** The seeds that wait to be run, and what became of the others. */
final class SeedQueue {
  private static final int MAX_NAMED = 10;

  /** What became of a seed. */
  enum Fate {
    WAITING("still waiting when the run ended"),
    KEPT("gave new coverage, and entered the corpus"),
    NOTHING_NEW("ran, with no new coverage"),
    CRASHED("crashed the kernel");

    private final String words;

    Fate(String words) {
      this.words = words;
    }
  }

  private final Queue<Seed> waiting;
  private final Map<String, Fate> fates = new LinkedHashMap<>();
  private final Set<String> adopted = new HashSet<>();
  private long imported;
  private int searched;

  SeedQueue(List<Seed> given) {
    waiting = new ArrayDeque<>(given);
    given.forEach(seed -> fates.put(seed.name(), Fate.WAITING));
  }

  synchronized void resume(List<Seed> saved) {
    waiting.addAll(saved);
  }

  /** Programs that other processes have found. */
  synchronized void adopt(List<Seed> found) {
    waiting.addAll(found);
    found.forEach(seed -> adopted.add(seed.name()));
  }

  synchronized Optional<Seed> next() {
    return Optional.ofNullable(waiting.poll());
  }

  /** How many programs of other processes have run here. */
  synchronized long imported() {
    return imported;
  }

  /** Says whether the user gave this seed. */
  synchronized boolean record(Seed seed, Fate fate) {
    imported += adopted.remove(seed.name()) ? 1 : 0;
    return fates.replace(seed.name(), Fate.WAITING, fate);
  }

  synchronized boolean hasWaiting() {
    return fates.containsValue(Fate.WAITING);
  }

  synchronized void noteSearched() {
    searched++;
  }

  /** How many of the user's seeds have had all their tests. Empty if there are none. */
  synchronized Optional<String> describeSearch() {
    return fates.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "%d of %d seeds were searched to the end, as `ozz reproduce` would."
                .formatted(searched, fates.size()));
  }

  /** A line for each seed that the user gave, or for each fate if there are many. */
  synchronized List<String> describe() {
    if (fates.size() <= MAX_NAMED) {
      return fates.entrySet().stream()
          .map(one -> "Seed %s: %s".formatted(one.getKey(), one.getValue().words))
          .toList();
    }
    return Arrays.stream(Fate.values())
        .filter(fates::containsValue)
        .map(
            fate ->
                "%d seeds: %s".formatted(Collections.frequency(fates.values(), fate), fate.words))
        .toList();
  }
}
