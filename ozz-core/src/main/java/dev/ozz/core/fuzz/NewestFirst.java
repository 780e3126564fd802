package dev.ozz.core.fuzz;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Work that waits on one guest. The oldest is dropped when there is too much. */
final class NewestFirst<T> {
  private static final int MAX_WAITING = 4096;

  private final Deque<T> waiting = new ArrayDeque<>();

  void add(T work) {
    waiting.addFirst(work);
    if (waiting.size() > MAX_WAITING) {
      waiting.removeLast();
    }
  }

  Optional<T> poll() {
    return Optional.ofNullable(waiting.poll());
  }
}
