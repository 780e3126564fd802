package dev.ozz.core.hint;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** In-order interleavings of a pair. A crash that one of them causes needs no reordering. */
public final class Schedules {
  /** How many passes at each end of a loop get a switch. */
  private static final int PASSES = 32;

  private static final int MOST_WITHIN_LOOPS = 256;

  private Schedules() {}

  /** Each call whole, then one switch before and after each shared access of either call. */
  public static List<Plan> withOneSwitch(List<PairProfile> profiles) {
    List<Plan> plans = new ArrayList<>(List.of(Plan.inTurn(0), Plan.inTurn(1)));
    for (int thread = 0; thread < 2; thread++) {
      for (Plan.Point point : points(profiles, thread)) {
        plans.add(new Plan(thread, List.of(point), List.of()));
      }
    }
    return plans;
  }

  /** One switch in the passes that {@link #withOneSwitch} leaves out, spread evenly over them. */
  public static List<Plan> withinLoops(List<PairProfile> profiles) {
    List<Plan> plans = new ArrayList<>();
    for (int thread = 0; thread < 2; thread++) {
      Set<Plan.Point> inner = new LinkedHashSet<>();
      for (PairProfile profile : profiles) {
        for (Event access : profile.conflicts(thread)) {
          inner.add(Plan.Point.after(thread, access));
        }
      }
      inner.removeAll(points(profiles, thread));
      List<Plan.Point> all = List.copyOf(inner);
      int count = Math.min(all.size(), MOST_WITHIN_LOOPS);
      for (long i = 0; i < count; i++) {
        plans.add(new Plan(thread, List.of(all.get((int) (i * all.size() / count))), List.of()));
      }
    }
    return plans;
  }

  /**
   * A switch wherever {@code reordering} switches or reorders: alone, and with a second at each
   * shared access of the other call. Two can show a state that a call later takes back. If the
   * other call has a switch of its own, it gets a third. So does {@code reordering} itself.
   */
  public static List<Plan> near(List<PairProfile> profiles, Plan reordering) {
    List<Plan> plans = new ArrayList<>();
    for (int thread = 0; thread < 2; thread++) {
      if (!reordering.pointsOf(thread).isEmpty()) {
        addNear(profiles, reordering, thread, plans);
      }
    }
    return plans;
  }

  private static void addNear(
      List<PairProfile> profiles, Plan reordering, int thread, List<Plan> plans) {
    Set<Plan.Point> own = new LinkedHashSet<>(reordering.pointsOf(thread));
    for (Plan.Request request : reordering.requestsOf(thread)) {
      for (Plan.When when : Plan.When.values()) {
        own.add(new Plan.Point(thread, request.site(), request.occurrence(), when, thread));
      }
    }
    List<Plan.Point> kept = reordering.pointsOf(1 - thread);
    Set<Plan.Point> others = points(profiles, 1 - thread);
    others.addAll(kept);
    addAtReorderedAccesses(reordering, thread, others, plans);
    for (Plan.Point mine : own) {
      plans.add(new Plan(thread, List.of(mine), List.of()));
      for (Plan.Point theirs : others) {
        plans.add(new Plan(thread, List.of(mine, theirs), List.of()));
        plans.add(new Plan(1 - thread, List.of(theirs, mine), List.of()));
        if (!kept.isEmpty() && !kept.contains(theirs)) {
          plans.add(
              new Plan(thread, List.of(mine, theirs), List.of())
                  .plus(reordering.firstThread(), kept, List.of()));
        }
      }
    }
  }

  /**
   * The other call may read a store before the one that overtook it. It then misses the first in
   * order too, if it runs partly before that store and partly at the test's own switch.
   */
  private static void addAtReorderedAccesses(
      Plan reordering, int thread, Set<Plan.Point> others, List<Plan> plans) {
    for (Plan.Request request : reordering.requestsOf(thread)) {
      Plan.When when =
          request.action() == Plan.Action.DELAY_STORE ? Plan.When.BEFORE : Plan.When.AFTER;
      Plan.Point mine = new Plan.Point(thread, request.site(), request.occurrence(), when, thread);
      for (Plan.Point theirs : others) {
        List<Plan.Point> more =
            Stream.of(mine, theirs).filter(point -> !reordering.points().contains(point)).toList();
        plans.add(reordering.inOrder().plus(reordering.firstThread(), more, List.of()));
      }
    }
  }

  private static Set<Plan.Point> points(List<PairProfile> profiles, int thread) {
    Set<Plan.Point> points = new LinkedHashSet<>();
    for (PairProfile profile : profiles) {
      for (Event access : Loops.ends(profile.conflicts(thread), Event::site, PASSES)) {
        points.add(Plan.Point.before(thread, access));
        points.add(Plan.Point.after(thread, access));
      }
      addGapsBetweenLocks(profile, thread, points);
    }
    return points;
  }

  /** A switch inside a critical section comes straight back, so switch just outside them too. */
  private static void addGapsBetweenLocks(PairProfile profile, int thread, Set<Plan.Point> points) {
    LongSet theirLocks = new LongOpenHashSet();
    for (Event event : profile.of(1 - thread).events()) {
      if (event.has(Event.Flag.LOCK) && event.writes()) {
        theirLocks.add(event.address());
      }
    }
    boolean justUnlocked = false;
    for (Event event : profile.of(thread).events()) {
      if (event.has(Event.Flag.LOCK) && event.writes() && theirLocks.contains(event.address())) {
        if (justUnlocked && event.order() == Event.Order.ACQUIRE) {
          points.add(Plan.Point.before(thread, event));
        }
        justUnlocked = event.order() == Event.Order.RELEASE;
      } else if (justUnlocked && Ordering.isData(event)) {
        points.add(Plan.Point.before(thread, event));
        justUnlocked = false;
      }
    }
  }
}
