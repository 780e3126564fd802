package dev.ozz.core.barriers;

import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Event;
import dev.ozz.core.site.DroppedBarriers;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The barriers of a kernel that can be dropped, each under the line that a developer wrote. */
public final class BarrierTable {
  private final Map<String, Barrier> byName = new HashMap<>();
  private final Long2ObjectMap<Barrier> bySite = new Long2ObjectOpenHashMap<>();

  private BarrierTable() {}

  /**
   * Leaves out code that ozz never reorders.
   *
   * @param gone the barriers that are dropped in every test anyway
   */
  public static BarrierTable of(
      SiteTable sites, Predicate<Site> inFocus, List<BarrierOverride> gone) {
    LongSet skipped = LongOpenHashSet.toSet(gone.stream().mapToLong(BarrierOverride::site));
    BarrierTable table = new BarrierTable();
    for (Site site : sites) {
      if (DroppedBarriers.droppable(site.word())
          && !Event.has(site.word(), Event.Flag.PINNED)
          && !skipped.contains(site.id())
          && inFocus.test(site)) {
        table.add(site);
      }
    }
    return table;
  }

  /** By file and line. */
  public List<Barrier> all() {
    return byName.values().stream()
        .sorted(
            Comparator.comparing((Barrier one) -> one.place().file())
                .thenComparingInt(one -> one.place().line()))
        .toList();
  }

  Optional<Barrier> named(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** The barriers among these events. */
  Set<Barrier> in(List<Event> events) {
    Set<Barrier> found = new LinkedHashSet<>();
    for (Event event : events) {
      Barrier barrier = bySite.get(event.site());
      if (barrier != null) {
        found.add(barrier);
      }
    }
    return found;
  }

  /** The undecided barriers of a call that have an access on each side which the other shares. */
  Set<Barrier> between(Trace own, Trace other) {
    List<Event> shared = own.conflictsWith(other);
    if (shared.isEmpty()) {
      return Set.of();
    }
    List<Event> events = own.events();
    int end = events.lastIndexOf(shared.get(shared.size() - 1)) + 1;
    Set<Barrier> found = in(events.subList(events.indexOf(shared.get(0)), end));
    found.removeIf(Barrier::isDecided);
    return found;
  }

  private void add(Site site) {
    Barrier fresh = new Barrier(site);
    Barrier barrier = byName.computeIfAbsent(fresh.name(), name -> fresh);
    barrier.sites().add(site.id());
    bySite.put(site.id(), barrier);
  }
}
