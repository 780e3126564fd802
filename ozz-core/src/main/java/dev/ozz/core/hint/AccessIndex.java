package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which calls have read and written each place, to foresee which would talk in one
 * program. A place is a field of some type of {@link AllocatedObjects object}, or else an address.
 *
 * @param <T> stands for a call in its program
 */
public final class AccessIndex<T> {
  private static final int MAX_USES = 400_000;
  private static final int MAX_USES_PER_PLACE = 96;

  private final Long2ObjectMap<List<Use<T>>> uses = new Long2ObjectOpenHashMap<>();
  private final ToIntFunction<T> length;
  private int size;

  /** {@code untouched} says that nothing in its program has written there before. */
  private record Use<T>(T owner, long place, Event access, HeldLocks locks, boolean untouched) {}

  /** A call that would store, and one that would load what it has stored. */
  public record Sides<T>(T writer, T reader) {}

  /**
   * One way in which they would talk.
   *
   * @param global whether the reader's program has not made what it loads, so that every program
   *     finds the same object there
   */
  public record Link(Event store, Event load, boolean global) {
    /** As in {@link Trace#communicationWith}. */
    public long communication() {
      return Trace.communication(store.site(), load.site());
    }
  }

  /** {@code length} is that of a call's program. */
  public AccessIndex(ToIntFunction<T> length) {
    this.length = length;
  }

  /**
   * Adds a call, and returns how it would talk to each earlier one. Of the calls that use a place
   * from one site, only that of the shortest program is kept: a longer one may have several such
   * objects, and a join may share the wrong one.
   *
   * @param setUp what the earlier calls of its program did
   */
  public Map<Sides<T>, List<Link>> add(T owner, Stream<Event> setUp, Trace trace) {
    Map<Sides<T>, List<Link>> talks = new LinkedHashMap<>();
    List<Use<T>> own = usesOf(owner, setUp, trace);
    for (Use<T> use : own) {
      for (Use<T> other : uses.getOrDefault(use.place(), List.of())) {
        if (use.access().writes() != other.access().writes()
            && !use.locks().excludes(other.locks())) {
          Use<T> write = use.access().writes() ? use : other;
          Use<T> read = use.access().writes() ? other : use;
          talks
              .computeIfAbsent(
                  new Sides<>(write.owner(), read.owner()), unused -> new ArrayList<>())
              .add(new Link(write.access(), read.access(), read.untouched()));
        }
      }
    }
    own.forEach(this::keep);
    return talks;
  }

  private void keep(Use<T> use) {
    if (size == MAX_USES) {
      // A long campaign goes on with what it has found of late.
      uses.clear();
      size = 0;
    }
    List<Use<T>> known = uses.computeIfAbsent(use.place(), unused -> new ArrayList<>(1));
    for (int i = 0; i < known.size(); i++) {
      Use<T> other = known.get(i);
      if (other.access().site() == use.access().site()) {
        if (length.applyAsInt(use.owner()) < length.applyAsInt(other.owner())) {
          known.set(i, use);
        }
        return;
      }
    }
    if (known.size() < MAX_USES_PER_PLACE) {
      known.add(use);
      size++;
    }
  }

  private static <T> List<Use<T>> usesOf(T owner, Stream<Event> setUp, Trace trace) {
    List<Event> events = trace.events();
    List<Event> earlier = setUp.filter(event -> event.kind() != Event.Kind.LOAD).toList();
    WordFilter made = new WordFilter();
    Stream.concat(earlier.stream(), events.stream()).filter(Event::writes).forEach(made::add);
    AllocatedObjects objects = new AllocatedObjects();
    earlier.forEach(event -> objects.follow(event, false));
    List<AllocatedObjects.@Nullable Allocated> within = new ArrayList<>();
    events.forEach(event -> within.add(objects.follow(event, true)));
    List<Use<T>> found = new ArrayList<>();
    LongSet written = new LongOpenHashSet();
    LongSet seen = new LongOpenHashSet();
    for (int i = 0; i < events.size(); i++) {
      Event event = events.get(i);
      AllocatedObjects.Allocated object = within.get(i);
      long place = object == null ? event.address() : object.fieldAt(event.address());
      if (mayTalk(event, written)
          && (object == null || !object.hides(event))
          && seen.add(HashCommon.mix(event.site()) + place)) {
        boolean untouched = object == null && !made.mayHold(WordFilter.keyOf(event));
        found.add(new Use<>(owner, place, event, trace.locksAt(i), untouched));
      }
      if (event.writes()) {
        written.add(event.address());
      }
    }
    return found;
  }

  /**
   * True of a store that changes something, and of a load of what the call has not written itself.
   * An access to its own task or stack has no size.
   */
  private static boolean mayTalk(Event event, LongSet written) {
    return event.size() > 0
        && Ordering.isData(event)
        && (event.writes()
            ? Ordering.mayDelay(event) && !event.has(Event.Flag.UNCHANGED)
            : Ordering.mayBeOld(event) && !written.contains(event.address()));
  }
}
