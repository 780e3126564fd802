package dev.ozz.core.vm;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;

/**
 * What one call did.
 *
 * @param value the return value; -1 with {@code errno} when it failed
 * @param edges hashes of the distinct KCOV edges
 * @param events its accesses and barriers in order, without those to its own stack; a sleep or an
 *     interrupt shows as a full barrier at site 0
 * @param truncated whether a buffer overflowed, so that the lists hold only the start
 */
public record CallResult(
    Status status,
    long value,
    int errno,
    IntList edges,
    List<Comparison> comparisons,
    List<Event> events,
    boolean truncated) {

  public static final CallResult NOT_RUN =
      new CallResult(Status.NOT_RUN, 0, 0, IntList.of(), List.of(), List.of(), false);

  /** How far a call got. */
  public enum Status {
    NOT_RUN,
    /** Started, and had not returned when the program ended. */
    UNFINISHED,
    /** Slept while later calls ran, and then returned. */
    BLOCKED,
    FINISHED
  }

  /** Two values that the kernel compared; {@code constant} says that the first is a literal. */
  public record Comparison(long first, long second, int size, boolean constant) {}

  public boolean succeeded() {
    return (status == Status.FINISHED || status == Status.BLOCKED) && errno == 0;
  }
}
