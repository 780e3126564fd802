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
import java.util.stream.Stream;

/**
 * Remembers which calls have read and written each address, to foresee which would talk in one
 * program. All programs start from one snapshot, so the first object of a kind that each makes lies
 * at the same address.
 *
 * @param <T> stands for a call in its program
 */
public final class AccessIndex<T> {
  private static final int MAX_USES = 400_000;
  private static final int MAX_USES_PER_ADDRESS = 96;

  private final Long2ObjectMap<List<Use<T>>> uses = new Long2ObjectOpenHashMap<>();
  private int size;

  /** {@code untouched} says that nothing in its program has written there before. */
  private record Use<T>(T owner, Event access, HeldLocks locks, boolean untouched) {}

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

  /**
   * Adds a call, and returns how it would talk to each earlier one. Of the calls that use an
   * address from one site, only the first is kept.
   *
   * @param setUp what the earlier calls of its program did
   */
  public Map<Sides<T>, List<Link>> add(T owner, Stream<Event> setUp, Trace trace) {
    Map<Sides<T>, List<Link>> talks = new LinkedHashMap<>();
    List<Use<T>> own = usesOf(owner, setUp, trace);
    for (Use<T> use : own) {
      for (Use<T> other : uses.getOrDefault(use.access().address(), List.of())) {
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
    List<Use<T>> known = uses.computeIfAbsent(use.access().address(), unused -> new ArrayList<>(1));
    if (known.size() < MAX_USES_PER_ADDRESS
        && known.stream().noneMatch(other -> other.access().site() == use.access().site())) {
      known.add(use);
      size++;
    }
  }

  /** The stores that change something, and the loads of what the call has not written itself. */
  private static <T> List<Use<T>> usesOf(T owner, Stream<Event> setUp, Trace trace) {
    WordFilter made = new WordFilter();
    Stream.concat(setUp, trace.events().stream())
        .filter(event -> event.writes() && event.size() > 0)
        .forEach(made::add);
    List<Use<T>> found = new ArrayList<>();
    LongSet written = new LongOpenHashSet();
    LongSet seen = new LongOpenHashSet();
    for (int i = 0; i < trace.events().size(); i++) {
      Event event = trace.events().get(i);
      boolean counts =
          event.writes()
              ? Ordering.mayDelay(event) && !event.has(Event.Flag.UNCHANGED)
              : Ordering.mayBeOld(event) && !written.contains(event.address());
      if (event.writes()) {
        written.add(event.address());
      }
      if (counts
          && Ordering.isData(event)
          && seen.add(HashCommon.mix(event.site()) + event.address())) {
        found.add(
            new Use<>(owner, event, trace.locksAt(i), !made.mayHold(WordFilter.keyOf(event))));
      }
    }
    return found;
  }
}
