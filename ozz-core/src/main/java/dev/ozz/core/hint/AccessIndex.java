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

/**
 * Remembers which calls have read and written each address, to foresee which would talk in one
 * program. All programs start from one snapshot, so the first object of a kind that each makes lies
 * at the same address.
 *
 * @param <T> stands for a call in its program
 */
public final class AccessIndex<T> {
  private static final int MAX_USES = 400_000;
  private static final int MAX_USES_PER_ADDRESS = 24;

  private final Long2ObjectMap<List<Use<T>>> uses = new Long2ObjectOpenHashMap<>();
  private int size;

  private record Use<T>(T owner, Event access, HeldLocks locks) {}

  /**
   * Adds a call, and returns how it would talk to each earlier one, in the hashes of {@link
   * Trace#communicationWith}. Of the calls that use an address from one site, only the first is
   * kept.
   */
  public Map<T, LongSet> add(T owner, Trace trace) {
    Map<T, LongSet> talks = new LinkedHashMap<>();
    List<Use<T>> own = usesOf(owner, trace);
    for (Use<T> use : own) {
      for (Use<T> other : uses.getOrDefault(use.access().address(), List.of())) {
        if (use.access().writes() != other.access().writes()
            && !use.locks().excludes(other.locks())) {
          Event write = use.access().writes() ? use.access() : other.access();
          Event read = use.access().writes() ? other.access() : use.access();
          talks
              .computeIfAbsent(other.owner(), unused -> new LongOpenHashSet())
              .add(Trace.communication(write.site(), read.site()));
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
  private static <T> List<Use<T>> usesOf(T owner, Trace trace) {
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
        found.add(new Use<>(owner, event, trace.locksAt(i)));
      }
    }
    return found;
  }
}
