package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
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

  // Each of these is made when it is first needed. Most traces are compared only for communication.
  private @Nullable List<HeldLocks> locks;
  private @Nullable Footprint footprint;
  private @Nullable Traffic traffic;
  private @Nullable LongSet takenLocks;
  private @Nullable LongSet locksTakenAlone;
  private @Nullable Trylocks trylocks;
  private @Nullable AccessPositions changes;
  private @Nullable AccessPositions accesses;
  private long stateKey;

  /** The reads and writes of data, laid out to show quickly which reads meet another's writes. */
  private final class Traffic {
    private final IntList readPositions = new IntArrayList();
    private final IntList readKeys = new IntArrayList();
    private final WordFilter written = new WordFilter();
    private final Footprint writes = new Footprint();

    Traffic() {
      for (int i = 0; i < events.size(); i++) {
        Event event = events.get(i);
        if (event.size() <= 0 || !Ordering.isData(event)) {
          continue;
        }
        if (event.reads()) {
          readPositions.add(i);
          readKeys.add(WordFilter.keyOf(event));
        }
        if (event.writes()) {
          written.add(event);
          writes.add(event, locksAt(i));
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
        .filter(event -> other.footprint().conflictWith(event, HeldLocks.NONE) != null)
        .toList();
  }

  /**
   * Whether this call reads what {@code access} writes, or writes what it reads, under any lock.
   */
  boolean talksTo(Event access) {
    Event partner =
        Ordering.isData(access) ? footprint().conflictWith(access, HeldLocks.NONE) : null;
    return partner != null && (access.writes() ? partner.reads() : partner.writes());
  }

  /** Differs between calls that take another path, or whose stores change other things. */
  public long stateKey() {
    if (stateKey == 0) {
      for (Event event : events) {
        stateKey += HashCommon.mix(event.word());
      }
    }
    return stateKey;
  }

  /** The events from one position up to another. */
  Trace part(int from, int to) {
    return new Trace(events.subList(from, to));
  }

  /** The same call on a kernel in which the barriers at {@code sites} are weakened. */
  Trace weakening(LongSet sites, Event.Order to) {
    return new Trace(
        events.stream()
            .map(event -> sites.contains(event.site()) ? event.weakened(to) : event)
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
    if (locks == null) {
      locks = new ArrayList<>(events.size());
      HeldLocks held = HeldLocks.NONE;
      for (Event event : events) {
        held = held.after(event);
        locks.add(held);
      }
    }
    return locks.get(position);
  }

  /** The writes that another call could notice. */
  AccessPositions changes() {
    if (changes == null) {
      changes =
          new AccessPositions(
              events,
              one -> one.writes() && Ordering.isData(one) && !one.has(Event.Flag.UNCHANGED));
    }
    return changes;
  }

  /** Whether this call could miss another's pending RMW: it reads there before it writes. */
  boolean mayMiss(Event update) {
    int first = accesses().first(update);
    return first != AccessPositions.NEVER
        && !events.get(first).writes()
        && !Ordering.startsUpdate(events, first);
  }

  AccessPositions accesses() {
    if (accesses == null) {
      accesses = new AccessPositions(events, Ordering::isData);
    }
    return accesses;
  }

  /** Two accesses at ignored sites do not count as shared. */
  List<Step> against(Trace other, LongPredicate ignored) {
    BitSet fences = Ordering.fences(events);
    List<Step> steps = new ArrayList<>(events.size());
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      Event partner =
          event.unlocks() ? other.failedTrylock(event) : partnerOf(i, other.footprint(), ignored);
      steps.add(new Step(event, i, partner, fences.get(i)));
    }
    return steps;
  }

  /** The last position, up to this one, before which no lock of this call's stops the other. */
  int outsideLocksOf(Trace other, int position) {
    int at = position;
    while (at > 0 && locksAt(at - 1).stop(other.takenLocks(), other.locksTakenAlone())) {
      at--;
    }
    return at;
  }

  /** Whether {@code other} holds a lock of this call's whenever it meets the access here. */
  boolean isGuardedAgainst(Trace other, int position) {
    return other.footprint().conflictWith(events.get(position), locksAt(position)) == null;
  }

  LongSet takenLocks() {
    if (takenLocks == null) {
      takenLocks =
          LongOpenHashSet.toSet(events.stream().filter(Event::locks).mapToLong(Event::address));
    }
    return takenLocks;
  }

  LongSet locksTakenAlone() {
    if (locksTakenAlone == null) {
      locksTakenAlone =
          LongOpenHashSet.toSet(
              events.stream()
                  .filter(event -> event.locks() && event.has(Event.Flag.EXCLUSIVE))
                  .mapToLong(Event::address));
    }
    return locksTakenAlone;
  }

  Trylocks trylocks() {
    if (trylocks == null) {
      trylocks = new Trylocks(this);
    }
    return trylocks;
  }

  private @Nullable Event failedTrylock(Event unlock) {
    int position = trylocks().lastFailure(unlock);
    return position < 0 ? null : events.get(position);
  }

  static long communication(long writingSite, long readingSite) {
    return HashCommon.mix(writingSite) + readingSite;
  }

  private void addReadsFrom(Trace writer, LongPredicate ignored, LongSet found) {
    Traffic own = traffic();
    Traffic other = writer.traffic();
    for (int i = 0; i < own.readKeys.size(); i++) {
      if (!other.written.mayHold(own.readKeys.getInt(i))) {
        continue;
      }
      int position = own.readPositions.getInt(i);
      Event read = events.get(position);
      Event write = partnerOf(position, other.writes, ignored);
      if (write != null
          && (Ordering.mayBeOld(read)
              || (Ordering.mayDelay(write) && !(read.writes() && write.reads())))) {
        found.add(communication(write.site(), read.site()));
      }
    }
  }

  private @Nullable Event partnerOf(int position, Footprint other, LongPredicate ignored) {
    Event event = events.get(position);
    Event partner = Ordering.isData(event) ? other.conflictWith(event, locksAt(position)) : null;
    return partner != null && ignored.test(event.site()) && ignored.test(partner.site())
        ? null
        : partner;
  }

  private Traffic traffic() {
    if (traffic == null) {
      traffic = new Traffic();
    }
    return traffic;
  }

  private Footprint footprint() {
    if (footprint == null) {
      footprint = new Footprint();
      for (int i = 0; i < events.size(); i++) {
        if (Ordering.isData(events.get(i)) || events.get(i).frees()) {
          footprint.add(events.get(i), locksAt(i));
        }
      }
    }
    return footprint;
  }
}
