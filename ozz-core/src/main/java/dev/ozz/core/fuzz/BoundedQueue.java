package dev.ozz.core.fuzz;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A priority queue that makes room by dropping its worst, whether that is old or new. */
final class BoundedQueue<T> {
  private final int capacity;
  private final NavigableSet<Numbered<T>> entries;
  private long added;

  /** The number keeps equals apart, the older first. */
  private record Numbered<T>(T item, long number) {}

  /** The least of {@code rank} is the best. */
  BoundedQueue(Comparator<T> rank, int capacity) {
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

  private Optional<T> itemOf(@Nullable Numbered<T> entry) {
    return Optional.ofNullable(entry).map(Numbered::item);
  }
}
