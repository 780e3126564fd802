package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import java.util.List;

/** The two calls of a pair, as one job ran them. */
public record PairProfile(int firstThread, Trace thread0, Trace thread1) {
  public Trace of(int thread) {
    return thread == 0 ? thread0 : thread1;
  }

  /** The accesses of {@code thread} that conflict with the other's, even under a common lock. */
  public List<Event> conflicts(int thread) {
    return of(thread).conflictsWith(of(1 - thread));
  }
}
