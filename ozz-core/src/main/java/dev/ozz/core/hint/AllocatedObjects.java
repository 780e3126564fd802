package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import it.unimi.dsi.fastutil.HashCommon;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The objects that one program has allocated. Where an object lies depends on all that was
 * allocated before it, so its size and the first store to it stand for its type.
 */
final class AllocatedObjects {
  private final NavigableMap<Long, Allocated> byStart = new TreeMap<>();

  /** One object. */
  static final class Allocated {
    private final Event allocation;
    private final boolean ofLastCall;
    private long firstStore;
    private boolean freed;

    private Allocated(Event allocation, boolean ofLastCall) {
      this.allocation = allocation;
      this.ofLastCall = ofLastCall;
    }

    /** The same for this field of every object of the type, in every program. */
    long fieldAt(long address) {
      return HashCommon.mix(firstStore + allocation.size()) + address - allocation.address();
    }

    /**
     * Whether this access of the last call is of no use to another. A call learns nothing from an
     * object that it has made, and tells nothing through one that it also frees.
     */
    boolean hides(Event access) {
      return ofLastCall && (freed || !access.writes());
    }
  }

  /** Takes the program's next event, and returns the object that it falls into. */
  @Nullable Allocated follow(Event event, boolean ofLastCall) {
    if (event.kind() == Event.Kind.NEW_OBJECT) {
      byStart.put(event.address(), new Allocated(event, ofLastCall));
    }
    Map.Entry<Long, Allocated> below = byStart.floorEntry(event.address());
    if (below == null || !below.getValue().allocation.overlaps(event)) {
      return null;
    }
    Allocated object = below.getValue();
    object.freed |= event.frees();
    if (event.writes() && object.firstStore == 0) {
      object.firstStore = HashCommon.mix(event.site()) + event.address() - below.getKey();
    }
    return object;
  }
}
