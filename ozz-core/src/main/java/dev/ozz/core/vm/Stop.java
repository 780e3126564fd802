package dev.ozz.core.vm;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.List;

/**
 * A moment of a recorded program; {@code struct ozz_stop} says what each kind holds.
 *
 * @param thread tells the task's accesses from those of other threads
 * @param touched what the kernel has read and written, for any thread, since the stop before
 */
public record Stop(
    Kind kind,
    int task,
    long thread,
    long value,
    LongList arguments,
    List<Range> ranges,
    List<Range> touched) {

  /** Why the task stopped. */
  public enum Kind {
    EXECUTED,
    ENTERED,
    ENTERED_DIRECTLY,
    RETURNED,
    STORED,
    NEW_THREAD,
    NEW_PROCESS,
    ENDED,
    OUT_OF_CALLS,
    OUT_OF_TIME,
    OUT_OF_ROOM
  }

  /** Some of the program's memory, one byte to a character. */
  public record Range(long thread, long address, boolean written, String bytes) {}
}
