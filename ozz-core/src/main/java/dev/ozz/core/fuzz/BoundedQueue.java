package dev.ozz.core.fuzz;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A priority queue that makes room by dropping its worst, whether that is old or new. */
final class BoundedQueue<T> {
  private final Comparator<T> rank;
  private final int capacity;
  private final NavigableSet<Numbered<T>> entries;
  private long added;

  /** The number keeps equals apart, the older first. */
  private record Numbered<T>(T item, long number) {}

  /** The least of {@code rank} is the best. */
  BoundedQueue(Comparator<T> rank, int capacity) {
    this.rank = rank;
    this.capacity = capacity;
    this.entries =
        new TreeSet<>(
            Comparator.<Numbered<T>, T>comparing(Numbered::item, rank)
                .thenComparingLong(Numbered::number));
  }

  /** Returns what was dropped. */
  Optional<T> add(T item) {
    entries.add(new Numbered<>(item, added++));
    return entries.size() > capacity ? itemOf(entries.pollLast()) : Optional.empty();
  }

  Optional<T> peek() {
    return entries.isEmpty() ? Optional.empty() : itemOf(entries.first());
  }

  Optional<T> poll() {
    return itemOf(entries.pollFirst());
  }

  /**
   * The best of entries whose rank may have fallen while they waited.
   *
   * @param update gives an entry as it stands now, or empty if it is of no more use here
   */
  Optional<T> pollUpdated(Function<T, Optional<T>> update) {
    for (Optional<T> best = poll(); best.isPresent(); best = poll()) {
      Optional<T> now = update.apply(best.get());
      if (now.isPresent() && rank.compare(now.get(), best.get()) <= 0) {
        return now;
      }
      now.ifPresent(this::add);
    }
    return Optional.empty();
  }

  private Optional<T> itemOf(@Nullable Numbered<T> entry) {
    return Optional.ofNullable(entry).map(Numbered::item);
  }
}
