package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Spots the hints of one thread that a test is unlikely to carry out, because a call followed a
 * pointer in the profile that will not have been stored yet in the test.
 */
final class Prospects {
  private static final int NEAREST_STORES = 16;

  private final boolean ranFirst;
  private final Map<Execution, Integer> positions = new HashMap<>();

  /** For each read of the other call, the position here of the last pointer that it depends on. */
  private final Map<Execution, Integer> awaits = new HashMap<>();

  private int firstForeignPointer = Integer.MAX_VALUE;

  private record Execution(long site, int occurrence) {
    static Execution of(Event event) {
      return new Execution(event.site(), event.occurrence());
    }
  }

  Prospects(PairProfile profile, int thread) {
    this.ranFirst = thread == profile.firstThread();
    Trace own = profile.of(thread);
    Trace other = profile.of(1 - thread);
    for (int i = 0; i < own.events().size(); i++) {
      Event event = own.events().get(i);
      positions.put(Execution.of(event), i);
      if (other.storeOfPointer(event) != null) {
        firstForeignPointer = Math.min(firstForeignPointer, i);
      }
    }
    int awaited = 0;
    for (Event event : other.events()) {
      awaits.put(Execution.of(event), awaited);
      Event store = own.storeOfPointer(event);
      if (store != null) {
        awaited = Math.max(awaited, positions.getOrDefault(Execution.of(store), 0));
      }
    }
  }

  boolean isDoubtful(Candidate candidate) {
    Plan.Point point = candidate.point();
    int switchAt = positions.getOrDefault(new Execution(point.site(), point.occurrence()), 0);
    if (!ranFirst) {
      // If it gets there without the other call too, the other profile gives the same hint.
      return switchAt > firstForeignPointer;
    }
    return candidate.kind() != ReorderKind.LOAD_LOAD && !isPublished(candidate, switchAt);
  }

  /** Whether the other call can find its way to a delayed store at the time of the switch. */
  private boolean isPublished(Candidate candidate, int switchAt) {
    List<Step> stores = candidate.requested();
    for (Step store : stores.subList(Math.max(0, stores.size() - NEAREST_STORES), stores.size())) {
      Event partner = store.partner();
      if (partner != null && awaits.getOrDefault(Execution.of(partner), 0) <= switchAt) {
        return true;
      }
    }
    return false;
  }
}
