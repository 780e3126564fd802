package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One call's profile. Two traces can be compared only if one job made both. */
public final class Trace {
  private final List<Event> events;
  private final List<HeldLocks> locks;
  private final Footprint footprint = new Footprint();

  public Trace(List<Event> events) {
    this.events = events;
    this.locks = new ArrayList<>(events.size());
    HeldLocks held = HeldLocks.NONE;
    for (Event event : events) {
      held = held.after(event);
      locks.add(held);
      if (Ordering.isData(event) || event.frees()) {
        footprint.add(event, held);
      }
    }
  }

  public List<Event> events() {
    return events;
  }

  /**
   * The ways in which the two calls talk outside a common lock: a hash for each (writing site,
   * reading site) of which at least one could be reordered.
   */
  public LongSet communicationWith(Trace other) {
    LongSet found = new LongOpenHashSet();
    addReadsFrom(other, found);
    other.addReadsFrom(this, found);
    return found;
  }

  /** The accesses that conflict with one of {@code other}, even under a common lock. */
  public List<Event> conflictsWith(Trace other) {
    return events.stream()
        .filter(Ordering::isData)
        .filter(event -> other.footprint.conflictWith(event, HeldLocks.NONE) != null)
        .toList();
  }

  /** This call's store to what {@code load} of another call reads, if that may be a pointer. */
  @Nullable Event storeOfPointer(Event load) {
    boolean pointer =
        load.kind() == Event.Kind.LOAD && load.has(Event.Flag.HEAD) && load.size() == Long.BYTES;
    Event store = pointer ? footprint.conflictWith(load, HeldLocks.NONE) : null;
    return store != null && store.writes() ? store : null;
  }

  List<Step> against(Trace other) {
    BitSet fences = Ordering.fences(events);
    List<Step> steps = new ArrayList<>(events.size());
    for (int i = 0; i < events.size(); i++) {
      steps.add(new Step(events.get(i), partnerOf(i, other), fences.get(i)));
    }
    return steps;
  }

  private void addReadsFrom(Trace writer, LongSet found) {
    for (int i = 0; i < events.size(); i++) {
      Event read = events.get(i);
      Event write = read.reads() ? partnerOf(i, writer) : null;
      if (write != null
          && write.writes()
          && (Ordering.mayBeOld(read) || Ordering.mayDelay(write))) {
        found.add(HashCommon.mix(write.site()) + read.site());
      }
    }
  }

  private @Nullable Event partnerOf(int index, Trace other) {
    Event event = events.get(index);
    return Ordering.isData(event) ? other.footprint.conflictWith(event, locks.get(index)) : null;
  }
}
