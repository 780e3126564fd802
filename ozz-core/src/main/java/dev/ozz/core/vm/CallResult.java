package dev.ozz.core.vm;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;

/**
 * What one call did.
 *
 * @param value the return value; -1 with {@code errno} when it failed
 * @param outputs what it left in user memory; only from a job with a pair
 * @param edges hashes of the distinct KCOV edges
 * @param events its accesses and barriers in order, without those to its own stack; a sleep or an
 *     interrupt shows as a full barrier at site 0
 * @param truncated whether a buffer overflowed, so that the lists hold only the start
 */
public record CallResult(
    Status status,
    long value,
    int errno,
    Sleep sleep,
    List<UserMemory> outputs,
    IntList edges,
    List<Comparison> comparisons,
    List<Event> events,
    boolean truncated) {

  public static final CallResult NOT_RUN =
      new CallResult(
          Status.NOT_RUN, 0, 0, Sleep.NONE, List.of(), IntList.of(), List.of(), List.of(), false);

  /** How far a call got. */
  public enum Status {
    NOT_RUN,
    /** Started, and had not returned when the program ended. */
    UNFINISHED,
    /** Slept while later calls ran, and then returned. */
    BLOCKED,
    FINISHED
  }

  /** What became of a call that no other code woke. */
  public enum Sleep {
    NONE,
    /** Its timeout woke it, or was all that could when the program ended. */
    UNTIL_TIMEOUT,
    FOR_GOOD
  }

  /** Two values that the kernel compared; {@code constant} says that the first is a literal. */
  public record Comparison(long first, long second, int size, boolean constant) {}

  public boolean succeeded() {
    return (status == Status.FINISHED || status == Status.BLOCKED) && errno == 0;
  }

  /** Whether it was still asleep when the program ended. */
  public boolean sleeps() {
    return status == Status.UNFINISHED && sleep != Sleep.NONE;
  }
}
