package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds where a thread could be moved to another CPU to some purpose. Two calls that share memory
 * when one CPU runs both, and not on two, reach it through per-CPU data. If one is moved after it
 * has picked its CPU's share, the other can pick the same.
 */
public final class Moves {
  private static final int MOST_PER_THREAD = 3;

  private Moves() {}

  /** The sites at which two calls conflict when one CPU has run both. */
  public static LongSet sharedOnOneCpu(Trace one, Trace other) {
    return sites(
        Stream.concat(one.conflictsWith(other).stream(), other.conflictsWith(one).stream()));
  }

  /** Those come first where the thread uses per-CPU data with nothing to keep it on that CPU. */
  public static List<Plan.Point> of(List<PairProfile> profiles, LongSet sharedOnOneCpu) {
    LongSet perCpu = new LongOpenHashSet(sharedOnOneCpu);
    for (PairProfile profile : profiles) {
      perCpu.removeAll(sharedOnOneCpu(profile.of(0), profile.of(1)));
    }
    return profiles.stream()
        .filter(profile -> profile.pause() == null)
        .flatMap(profile -> of(profile, perCpu))
        .toList();
  }

  private static Stream<Plan.Point> of(PairProfile profile, LongSet perCpu) {
    int thread = profile.firstThread();
    List<Plan.Point> unguarded = new ArrayList<>();
    List<Plan.Point> afterwards = new ArrayList<>();
    LongSet used = new LongOpenHashSet();
    boolean picked = false;
    for (Event event : profile.of(thread).events()) {
      boolean picks = perCpu.contains(event.site()) && used.add(event.site());
      picked |= picks;
      if (picked && Ordering.isData(event) && event.has(Event.Flag.MOVABLE)) {
        (picks ? unguarded : afterwards).add(Plan.Point.moveBefore(thread, event));
        picked = false;
      }
    }
    return Stream.concat(unguarded.stream(), afterwards.stream()).limit(MOST_PER_THREAD);
  }

  private static LongSet sites(Stream<Event> events) {
    return LongOpenHashSet.toSet(events.mapToLong(Event::site));
  }
}
