package dev.ozz.core.hint;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One call's profile. Two traces can be compared only if one job made both. */
public final class Trace {
  private final List<Event> events;
  private final Long2IntOpenHashMap positions = new Long2IntOpenHashMap(0);
  private @Nullable Index index;
  private @Nullable Touches changes;

  /** What comparing with another trace needs. Many traces are never compared. */
  private static final class Index {
    private final List<HeldLocks> locks;
    private final Footprint footprint = new Footprint();

    /** The position of each read of data, and its key in a {@link Sketch}. */
    private final IntList reads = new IntArrayList();

    private final IntList readKeys = new IntArrayList();

    Index(List<Event> events) {
      locks = new ArrayList<>(events.size());
      HeldLocks held = HeldLocks.NONE;
      for (Event event : events) {
        boolean data = Ordering.isData(event) && event.size() > 0;
        if (data && event.reads()) {
          reads.add(locks.size());
          readKeys.add(Sketch.keyOf(event));
        }
        held = held.after(event);
        locks.add(held);
        if (data || event.frees()) {
          footprint.add(event, held);
        }
      }
    }
  }

  public Trace(List<Event> events) {
    this.events = events;
  }

  public List<Event> events() {
    return events;
  }

  /**
   * The ways in which the two calls talk outside a common lock: a hash for each (writing site,
   * reading site) of which at least one could be reordered.
   */
  public LongSet communicationWith(Trace other) {
    return communicationWith(other, site -> false);
  }

  /** The same, less those between two ignored sites. */
  LongSet communicationWith(Trace other, LongPredicate ignored) {
    LongSet found = new LongOpenHashSet();
    addReadsFrom(other, ignored, found);
    other.addReadsFrom(this, ignored, found);
    return found;
  }

  /** The accesses that conflict with one of {@code other}, even under a common lock. */
  public List<Event> conflictsWith(Trace other) {
    return events.stream()
        .filter(Ordering::isData)
        .filter(event -> other.index().footprint.conflictWith(event, HeldLocks.NONE) != null)
        .toList();
  }

  /** The same call on a kernel in which the barriers at {@code sites} are dropped. */
  Trace dropping(LongSet sites) {
    return new Trace(
        events.stream()
            .map(event -> sites.contains(event.site()) ? event.weakened() : event)
            .toList());
  }

  /** Where in the trace a site has its given run, or -1. */
  int positionOf(long site, int occurrence) {
    if (positions.isEmpty()) {
      positions.ensureCapacity(events.size());
      for (int i = 0; i < events.size(); i++) {
        positions.put(HashCommon.mix(events.get(i).site()) + events.get(i).occurrence(), i);
      }
    }
    return positions.getOrDefault(HashCommon.mix(site) + occurrence, -1);
  }

  int positionOf(Event event) {
    return positionOf(event.site(), event.occurrence());
  }

  HeldLocks locksAt(int position) {
    return index().locks.get(position);
  }

  /** The writes that another call could notice. */
  Touches changes() {
    if (changes == null) {
      changes =
          new Touches(
              events,
              one -> one.writes() && Ordering.isData(one) && !one.has(Event.Flag.UNCHANGED));
    }
    return changes;
  }

  /** Two accesses at ignored sites do not count as shared. */
  List<Step> against(Trace other, LongPredicate ignored) {
    BitSet fences = Ordering.fences(events);
    List<Step> steps = new ArrayList<>(events.size());
    for (int i = 0; i < events.size(); i++) {
      steps.add(new Step(events.get(i), i, partnerOf(i, other, ignored), fences.get(i)));
    }
    return steps;
  }

  static long communication(long writingSite, long readingSite) {
    return HashCommon.mix(writingSite) + readingSite;
  }

  private void addReadsFrom(Trace writer, LongPredicate ignored, LongSet found) {
    IntList reads = index().reads;
    IntList keys = index().readKeys;
    Footprint written = writer.index().footprint;
    for (int i = 0; i < reads.size(); i++) {
      if (!written.mayHaveChanged(keys.getInt(i))) {
        continue;
      }
      Event read = events.get(reads.getInt(i));
      Event write = partnerOf(reads.getInt(i), writer, ignored);
      if (write != null
          && write.writes()
          && (Ordering.mayBeOld(read) || Ordering.mayDelay(write))) {
        found.add(communication(write.site(), read.site()));
      }
    }
  }

  private Index index() {
    if (index == null) {
      index = new Index(events);
    }
    return index;
  }

  private @Nullable Event partnerOf(int position, Trace other, LongPredicate ignored) {
    Event event = events.get(position);
    Event partner =
        Ordering.isData(event) ? other.index().footprint.conflictWith(event, locksAt(position)) : null;
    return partner != null && ignored.test(event.site()) && ignored.test(partner.site())
        ? null
        : partner;
  }
}
