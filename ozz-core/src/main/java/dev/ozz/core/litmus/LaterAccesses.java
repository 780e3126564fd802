package dev.ozz.core.litmus;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What each thread has been seen to access from each of its steps on, in any run. */
final class LaterAccesses {
  private record After(int thread, long site, int occurrence) {}

  private final Map<After, Footprint> known = new HashMap<>();

  /** Returns whether the run showed anything new. */
  boolean learn(Run run) {
    boolean grew = false;
    for (int thread = 0; thread < Layout.THREADS; thread++) {
      List<Step> steps = run.threads().get(thread);
      Footprint rest = Footprint.NONE;
      for (int done = steps.size() - 1; done >= 0; done--) {
        Step next = steps.get(done);
        rest = rest.plus(next.footprint());
        Footprint before = of(thread, steps, done);
        grew |= !before.equals(known.merge(after(thread, steps, done), rest, Footprint::plus));
      }
    }
    return grew;
  }

  /** What the thread may still do when it has made {@code done} of its steps. */
  Footprint of(int thread, List<Step> steps, int done) {
    return known.getOrDefault(after(thread, steps, done), Footprint.NONE);
  }

  private static After after(int thread, List<Step> steps, int done) {
    if (done == 0) {
      return new After(thread, 0, 0);
    }
    Step last = steps.get(done - 1);
    return new After(thread, last.event().site(), last.event().occurrence());
  }
}
