package dev.ozz.core.vm;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Piece;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;

/**
 * What one piece of deferred work did. Only a job with profiles gives its name.
 *
 * @param call the call that caused it, directly or through other pieces
 * @param thread the thread of the pair that it ran as, or in
 * @param firstEvent with {@code endEvent}, its part of that thread's profile. If it ran apart, this
 *     is how far the call's profile was when the call queued it, or -1 if another piece did.
 */
public record PieceResult(
    Piece piece,
    int call,
    Placement placement,
    int thread,
    int firstEvent,
    int endEvent,
    IntList edges,
    List<Event> events) {

  /** Where it ran. */
  public enum Placement {
    APART,
    /** In the middle of a call or another thread, whose profile has its events. */
    INSIDE,
    AS_THREAD
  }
}
