package dev.ozz.core.triage;

import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.model.Event;
import java.util.List;
import java.util.stream.IntStream;

/** Tells statistics, which are racy on purpose, from data that a barrier must guard. */
final class Counters {
  /** How many events may lie between the load and the store of an increment. */
  private static final int FARTHEST = 4;

  private Counters() {}

  /** Whether both ends of the gap are words that the calls only ever add to. */
  static boolean areBothEnds(Gap gap, PairProfile run) {
    return isCounter(gap.earlier(), run) && isCounter(gap.later(), run);
  }

  private static boolean isCounter(Event access, PairProfile run) {
    int writes = 0;
    for (int thread = 0; thread < 2; thread++) {
      List<Event> events = run.of(thread).events();
      for (int i = 0; i < events.size(); i++) {
        if (events.get(i).writes() && events.get(i).overlaps(access)) {
          if (!addsTo(events, i)) {
            return false;
          }
          writes++;
        }
      }
    }
    return writes > 0;
  }

  /** An update that orders something is no statistic. */
  private static boolean addsTo(List<Event> events, int position) {
    Event write = events.get(position);
    boolean unordered =
        switch (write.order()) {
          case PLAIN, ONCE, NO_RESULT -> true;
          default -> false;
        };
    return unordered
        && (write.kind() == Event.Kind.RMW
            || IntStream.range(Math.max(0, position - FARTHEST), position)
                .mapToObj(events::get)
                .anyMatch(read -> read.reads() && read.address() == write.address()));
  }
}
