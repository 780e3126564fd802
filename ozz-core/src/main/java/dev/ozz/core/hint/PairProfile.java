package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The two calls of a pair, as one job ran them: one, and then the other.
 *
 * @param pause where one call gave way to the other, if it did. Its trace is then only the part
 *     before that if it is {@code firstThread}, and otherwise the part after.
 */
public record PairProfile(
    int firstThread, Trace thread0, Trace thread1, Plan.@Nullable Point pause) {
  public PairProfile(int firstThread, Trace thread0, Trace thread1) {
    this(firstThread, thread0, thread1, null);
  }

  public Trace of(int thread) {
    return thread == 0 ? thread0 : thread1;
  }

  /** The accesses of {@code thread} that conflict with the other's, even under a common lock. */
  public List<Event> conflicts(int thread) {
    return of(thread).conflictsWith(of(1 - thread));
  }

  PairProfile weakening(LongSet sites, Event.Order to) {
    return new PairProfile(
        firstThread, thread0.weakening(sites, to), thread1.weakening(sites, to), pause);
  }
}
