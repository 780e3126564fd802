package dev.ozz.core.hint;

import static java.util.Objects.requireNonNull;

import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A place at which one call could give way to the other, so that a call takes a path that it takes
 * in neither order. The hints of that path need a second switch.
 *
 * @param resumes whether the path is the paused call's own, after the pause. It has then passed a
 *     check that the other call makes fail. If not, the other call sees a state that is later
 *     undone.
 */
public record Pause(Plan.Point point, boolean resumes) {
  private static final int MOST_FOR_LOCKS = 2;

  /** The pauses that the profiles with each call first suggest. They are few. */
  public static List<Pause> of(List<PairProfile> inTurn) {
    if (inTurn.size() < 2 || PairFilter.isLong(inTurn.get(0).of(0), inTurn.get(0).of(1))) {
      return List.of();
    }
    Set<Pause> pauses = new LinkedHashSet<>();
    for (PairProfile profile : inTurn) {
      int thread = profile.firstThread();
      Trace own = profile.of(thread);
      Trace other = profile.of(1 - thread);
      PairProfile reversed = inTurn.get(1 - thread);
      List<Step> shared =
          own.against(other, site -> false).stream().filter(Step::isShared).toList();
      List<Step> skipped = skippedWhenSecond(shared, own, reversed.of(thread));
      Stream.of(
              skipped.stream().limit(1),
              skipped.stream().skip(Math.max(1, skipped.size() - 1)),
              joiningWaiters(shared, skipped, reversed.of(thread)).stream())
          .flatMap(steps -> steps)
          .flatMap(step -> outsideLocks(thread, own, step.position(), other).stream())
          .forEach(point -> pauses.add(new Pause(point, true)));
      undoing(shared, own)
          .flatMap(step -> outsideLocks(thread, own, step.position(), other))
          .ifPresent(point -> pauses.add(new Pause(point, false)));
      pastCommonLocks(reversed.of(thread), reversed.of(1 - thread), own).stream()
          .limit(MOST_FOR_LOCKS)
          .flatMap(position -> outsideLocks(thread, own, position, other).stream())
          .forEach(point -> pauses.add(new Pause(point, true)));
      holdingTriedLocks(own, other)
          .forEach(unlock -> pauses.add(new Pause(Plan.Point.before(thread, unlock), true)));
    }
    return List.copyOf(pauses);
  }

  public Plan plan() {
    return new Plan(point.thread(), List.of(point), List.of());
  }

  /** The profile that a run of {@link #plan} gives, unless the call did not get to its pause. */
  public Optional<PairProfile> profile(Trace thread0, Trace thread1) {
    int thread = point.thread();
    Trace whole = thread == 0 ? thread0 : thread1;
    int at = whole.positionOf(point.site(), point.occurrence());
    if (at < 0) {
      return Optional.empty();
    }
    Trace part = resumes ? whole.part(at, whole.events().size()) : whole.part(0, at);
    return Optional.of(
        new PairProfile(
            resumes ? 1 - thread : thread,
            thread == 0 ? part : thread0,
            thread == 0 ? thread1 : part,
            point));
  }

  /** The loads of what the other call changes that the call no longer makes when it runs second. */
  private static List<Step> skippedWhenSecond(List<Step> shared, Trace first, Trace second) {
    return shared.stream()
        .filter(step -> step.isSharedRead() && !step.event().writes())
        .filter(step -> !Ordering.startsUpdate(first.events(), step.position()))
        .filter(step -> second.positionOf(step.event()) < 0)
        .toList();
  }

  /** A waiter stores where its waker looks, and then checks its condition once more. */
  private static Optional<Step> joiningWaiters(List<Step> shared, List<Step> checks, Trace second) {
    return shared.stream()
        .filter(step -> step.event().writes() && requireNonNull(step.partner()).reads())
        .filter(step -> second.positionOf(step.event()) < 0)
        .findFirst()
        .filter(step -> checks.stream().anyMatch(check -> check.position() > step.position()));
  }

  /** The first store that overwrites an earlier one, where the other call loads. */
  private static Optional<Step> undoing(List<Step> shared, Trace own) {
    return shared.stream()
        .filter(step -> step.event().writes() && !step.event().returnsValue())
        .filter(step -> !step.event().has(Event.Flag.UNCHANGED))
        .filter(step -> requireNonNull(step.partner()).kind() == Event.Kind.LOAD)
        .filter(
            step -> {
              int first = own.changes().first(step.event());
              return first < step.position()
                  && own.events().get(first).size() == step.event().size();
            })
        .findFirst();
  }

  /**
   * A writer that switches inside a lock stops a reader that takes the same lock on its way. These
   * are the places where the reader has left the lock behind, and starts to load what the writer
   * stores under it.
   *
   * @return positions in {@code alone}, which is what the reader does when it runs first
   */
  private static List<Integer> pastCommonLocks(Trace reader, Trace writer, Trace alone) {
    if (Collections.disjoint(reader.takenLocks(), writer.locksTakenAlone())) {
      return List.of();
    }
    List<Integer> places = new ArrayList<>();
    LongSet left = new LongOpenHashSet();
    Event flag = null;
    boolean placed = false;
    for (Step step : reader.against(writer, site -> false)) {
      Event event = step.event();
      if (event.unlocks() && writer.locksTakenAlone().contains(event.address())) {
        left.add(event.address());
        flag = null;
        placed = false;
      } else if (!placed && step.isSharedRead() && !event.writes()) {
        Event store = requireNonNull(step.partner());
        if (!Ordering.mayDelay(store)) {
          continue;
        }
        if (flag != null && !flag.overlaps(event)) {
          places.add(alone.positionOf(flag));
          placed = true;
        } else if (flag == null
            && alone.positionOf(event) >= 0
            && writer.locksAt(writer.positionOf(store)).includeAnyOf(left)) {
          flag = event;
        }
      }
    }
    return places;
  }

  /** A call whose trylock fails may leave its work to the holder, who looks after the unlock. */
  private static Stream<Event> holdingTriedLocks(Trace own, Trace other) {
    return own.events().stream()
        .filter(event -> event.unlocks() && other.trylocks().include(event))
        .limit(MOST_FOR_LOCKS);
  }

  /**
   * Before the event at {@code position}, or else before the lock that would stop the other call.
   */
  private static Optional<Plan.Point> outsideLocks(
      int thread, Trace own, int position, Trace other) {
    int at = own.outsideLocksOf(other, position);
    return at == 0
        ? Optional.empty()
        : Optional.of(Plan.Point.before(thread, own.events().get(at)));
  }
}
