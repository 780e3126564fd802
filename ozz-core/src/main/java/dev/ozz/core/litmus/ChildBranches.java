package dev.ozz.core.litmus;

import dev.ozz.core.litmus.Branch.Turn;
import dev.ozz.core.model.Event;
import dev.ozz.core.model.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The branches below one that has run. It knows nothing of what barriers forbid: it asks for every
 * reordering, and the runtime grants or refuses it.
 *
 * <p>It leaves out schedules that differ only in the order of steps that do not conflict. A step
 * that conflicts with nothing in the next turn could as well come after that turn. So a thread is
 * only interrupted after a step that the other may conflict with, and the other then runs until it
 * has.
 */
final class ChildBranches {
  /** A switch is tried with each set of this many stores delayed. Older ones all go together. */
  private static final int MOST_SEPARATE_DELAYS = 8;

  private final Branch branch;
  private final Turn turn;
  private final Run run;
  private final LaterAccesses laterAccesses;
  private final List<Step> own;
  private final List<Step> others;
  private final List<Branch> found = new ArrayList<>();
  private boolean complete = true;

  ChildBranches(Branch branch, Run run, LaterAccesses laterAccesses) {
    this.branch = branch;
    this.turn = branch.turn();
    this.run = run;
    this.laterAccesses = laterAccesses;
    own = run.threads().get(turn.thread());
    others = run.threads().get(turn.other());
    if (branch.choice() instanceof Branch.OldValue old && old.stores() < old.available()) {
      stepFurtherBack(old);
    }
    if (choiceTookEffect()) {
      expand();
    }
  }

  List<Branch> all() {
    return found;
  }

  /** False if a turn had too many stores to try each set of them. */
  boolean complete() {
    return complete;
  }

  private boolean choiceTookEffect() {
    if (branch.choice() instanceof Branch.OldValue old) {
      return !effectOf(old).equals(old.newer());
    }
    if (branch.choice() instanceof Branch.Late late) {
      Event read = late.read().event();
      return others.stream().anyMatch(s -> s.event().isAt(read.site(), read.occurrence() + 1))
          && mayBeNoticed(late.read(), Plan.Request.readLateAt(turn.other(), read));
    }
    if (branch.choice() instanceof Branch.Delay delay) {
      return mayBeNoticed(delay.store(), delay.store().delay(turn.other()));
    }
    return true;
  }

  /** If this thread has not come to the variable, it still may in a branch below. */
  private boolean mayBeNoticed(Step reordered, Plan.Request request) {
    return run.effectOf(request).isPresent()
        || own.stream().skip(turn.start()).noneMatch(s -> s.variable() == reordered.variable());
  }

  private Optional<Long> effectOf(Branch.OldValue old) {
    return run.effectOf(old.load().readOld(turn.thread(), old.stores()));
  }

  private void stepFurtherBack(Branch.OldValue old) {
    Plan plan = branch.plan();
    List<Plan.Request> requests = new ArrayList<>(plan.requests());
    requests.set(requests.size() - 1, old.load().readOld(turn.thread(), old.stores() + 1));
    found.add(
        new Branch(
            new Plan(plan.firstThread(), plan.points(), requests),
            turn,
            branch.next(),
            new Branch.OldValue(old.load(), old.stores() + 1, old.available(), effectOf(old))));
  }

  private void expand() {
    Footprint pending = delayedBy(turn.thread());
    Footprint interrupted = turn.interrupted();
    boolean justified = interrupted == null;
    boolean maySwitch = turn.parkedAt() <= others.size();
    for (int i = turn.start(); i < own.size(); i++) {
      Step step = own.get(i);
      // Any step but a load may commit what the thread delayed in earlier turns.
      boolean commits = step.role() != Step.Role.LOAD;
      Footprint effect = commits ? step.footprint().plus(pending) : step.footprint();
      justified |= interrupted != null && effect.conflicts(interrupted);
      // Past a wait the other thread has run, as it also does in a plan that says so.
      maySwitch &= !waited(step);
      if (i >= branch.next()) {
        readOld(turn, i, others.stream().limit(turn.parkedAt()));
      }
      if (maySwitch && justified && i + 1 >= branch.next() && effect.conflicts(othersFuture())) {
        switchAfter(i, effect, pending.writes() != 0, null);
        for (Step read : own.subList(turn.start(), i)) {
          if (isWorthAsking(read, step)) {
            switchAfter(i, effect, true, read);
          }
        }
      }
    }
    if (justified || pending.writes() != 0) {
      Turn last = new Turn(turn.other(), turn.parkedAt(), Turn.FINISHED, null);
      for (int i = turn.parkedAt(); i < others.size(); i++) {
        readOld(last, i, own.stream());
      }
    }
  }

  /**
   * That the runtime refuses a late acquire is checked in the first turn, and not in every later
   * one.
   */
  private boolean isWorthAsking(Step read, Step write) {
    Event.Order order = read.event().order();
    boolean acquires = order == Event.Order.ACQUIRE || order == Event.Order.FULL;
    return write.overtakes().contains(read.event().site())
        && read.footprint().conflicts(othersFuture())
        && (!acquires || branch.plan().points().isEmpty());
  }

  private boolean waited(Step step) {
    return step.role() == Step.Role.SPIN
        || (step.role() == Step.Role.GRACE && run.report().yields() > 0);
  }

  private Footprint othersFuture() {
    return laterAccesses.of(turn.other(), others, turn.parkedAt()).plus(delayedBy(turn.other()));
  }

  private Footprint delayedBy(int thread) {
    return run.threads().get(thread).stream()
        .filter(step -> branch.plan().requests().contains(step.delay(thread)))
        .map(Step::footprint)
        .reduce(Footprint.NONE, Footprint::plus);
  }

  private void readOld(Turn in, int position, Stream<Step> earlier) {
    Step load = run.threads().get(in.thread()).get(position);
    int stores = (int) earlier.filter(s -> (s.footprint().writes() & load.variable()) != 0).count();
    if (load.role() == Step.Role.LOAD && stores > 0) {
      found.add(
          new Branch(
              branch.adding(List.of(), List.of(load.readOld(in.thread(), 1))),
              in,
              position + 1,
              new Branch.OldValue(load, 1, stores, Optional.empty())));
    }
  }

  /**
   * A delay or a late read shows only while the other thread runs, so they are chosen with the
   * switch.
   */
  private void switchAfter(
      int position, Footprint effect, boolean delayedEarlier, @Nullable Step late) {
    Footprint future = othersFuture();
    List<Step> watched = new ArrayList<>();
    List<Step> unwatched = new ArrayList<>();
    for (Step step : own.subList(turn.start(), position)) {
      if (step.role() == Step.Role.STORE && !step.equals(late)) {
        // A write would commit a pending RMW, so only a load can miss one.
        boolean seen =
            step.event().reads()
                ? (future.reads() & step.variable()) != 0
                : step.footprint().conflicts(future);
        (seen ? watched : unwatched).add(step);
      }
    }
    int together = Math.max(0, watched.size() - MOST_SEPARATE_DELAYS);
    complete &= together == 0;
    Turn next = new Turn(turn.other(), turn.parkedAt(), position + 1, effect);
    Plan.Point point = Plan.Point.after(turn.thread(), own.get(position).event());
    int all = (1 << (watched.size() - together)) - 1;
    // A late read goes with no delays, or with all, among which are the releases that it passes.
    for (int set = 0; set <= all; set += late == null ? 1 : Math.max(1, all)) {
      List<Step> delayed = new ArrayList<>();
      for (int i = 0; i < watched.size(); i++) {
        if ((set >> Math.max(0, i - together) & 1) != 0) {
          delayed.add(watched.get(i));
        }
      }
      Branch.Choice choice = set == 0 ? new Branch.InOrder() : new Branch.Delay(delayed.get(0));
      if (set != 0 || delayedEarlier) {
        // Nobody can miss these, but to commit one could take the others along.
        delayed.addAll(unwatched);
      } else if (position == own.size() - 1) {
        continue;
      }
      List<Plan.Request> requests = new ArrayList<>();
      delayed.forEach(s -> requests.add(s.delay(turn.thread())));
      if (late != null) {
        requests.add(Plan.Request.readLateAt(turn.thread(), late.event()));
        choice = new Branch.Late(late);
      }
      found.add(new Branch(branch.adding(List.of(point), requests), next, next.start(), choice));
    }
  }
}
