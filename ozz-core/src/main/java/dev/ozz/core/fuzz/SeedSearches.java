package dev.ozz.core.fuzz;

import dev.ozz.core.search.Focus;
import dev.ozz.core.search.ProgramSearch;
import dev.ozz.syzlang.program.Program;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * The programs that wait for the search of {@code ozz reproduce}, so that a campaign finds all that
 * it would. Every program's likely hints come before any program's others.
 */
final class SeedSearches {
  private static final Set<ProgramSearch.Stage> LIKELY =
      EnumSet.of(ProgramSearch.Stage.PROMISING, ProgramSearch.Stage.DEPENDENT);

  private final List<Part> parts = new ArrayList<>();
  private final Queue<Task> waiting =
      new PriorityQueue<>(Comparator.comparingInt(Task::rank).thenComparingLong(Task::number));
  private long tasks;

  private record Part(Focus focus, Predicate<ProgramSearch.Stage> stages) {}

  /** One part of one program's search. Call {@code done} once it is complete. */
  record Task(
      Program program,
      Focus focus,
      Predicate<ProgramSearch.Stage> stages,
      int rank,
      long number,
      Runnable done) {}

  /** {@code beyondFocus} says that the focus was not asked for, so that it only orders the work. */
  SeedSearches(Focus focus, boolean beyondFocus) {
    parts.add(new Part(focus, LIKELY::contains));
    parts.add(new Part(focus, stage -> !LIKELY.contains(stage)));
    if (beyondFocus) {
      parts.add(new Part(Focus.EVERYWHERE, stage -> true));
    }
  }

  /** {@code onComplete} runs when nothing is left to try with this program. */
  synchronized void add(Program program, boolean first, Runnable onComplete) {
    AtomicInteger left = new AtomicInteger(parts.size());
    Runnable done =
        () -> {
          if (left.decrementAndGet() == 0) {
            onComplete.run();
          }
        };
    for (int i = 0; i < parts.size(); i++) {
      Part part = parts.get(i);
      waiting.add(
          new Task(
              program, part.focus(), part.stages(), first ? i : parts.size() + i, tasks++, done));
    }
  }

  synchronized Optional<Task> next() {
    return Optional.ofNullable(waiting.poll());
  }
}
