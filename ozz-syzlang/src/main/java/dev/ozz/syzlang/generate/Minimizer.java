package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Defaults;
import dev.ozz.syzlang.program.Place;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.program.Variable;
import dev.ozz.syzlang.type.BufferType;
import dev.ozz.syzlang.type.CallAttribute;
import dev.ozz.syzlang.type.Direction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Makes a program as small as it can while a test of it still holds. */
public final class Minimizer {
  /** Each test of a simpler value may cost a run in a guest. */
  private static final int MAX_VALUE_TESTS_PER_CALL = 32;

  /**
   * A program, and where the tracked calls are in it.
   *
   * @param kept the present position of each tracked call, in the order that they were given
   */
  public record Candidate(Program program, List<Integer> kept) {
    public Candidate {
      kept = List.copyOf(kept);
    }

    private Candidate without(int position) {
      List<Integer> moved = kept.stream().map(i -> i > position ? i - 1 : i).toList();
      return new Candidate(program.without(position), moved);
    }
  }

  /** How far to go. */
  public enum Effort {
    /** Only remove calls. */
    CALLS,
    /** Then simplify the values of those that are left. */
    ARGUMENTS
  }

  private final Predicate<Candidate> stillHolds;
  private Candidate best;

  private Minimizer(Candidate start, Predicate<Candidate> stillHolds) {
    this.best = start;
    this.stillHolds = stillHolds;
  }

  /** Never removes a tracked call. The result is the start, or a candidate that passed the test. */
  public static Candidate minimize(
      Program program, List<Integer> tracked, Effort effort, Predicate<Candidate> stillHolds) {
    Minimizer minimizer = new Minimizer(new Candidate(program, tracked), stillHolds);
    minimizer.removeCalls();
    if (effort == Effort.ARGUMENTS) {
      for (int i = 0; i < minimizer.best.program().size(); i++) {
        minimizer.simplify(i);
      }
    }
    return minimizer.best;
  }

  private void removeCalls() {
    // One test often removes all that has nothing to do with the tracked calls.
    Candidate related = withoutUnrelated();
    if (related.program().size() < best.program().size() - 1) {
      attempt(related);
    }
    for (int i = best.program().size() - 1; i >= 0; i--) {
      if (!best.kept().contains(i) && best.program().size() > 1) {
        attempt(best.without(i));
      }
    }
  }

  /** Keeps the calls up to the last tracked one that share resources with a tracked one. */
  private Candidate withoutUnrelated() {
    if (best.kept().isEmpty()) {
      return best;
    }
    List<Call> calls = best.program().calls().subList(0, Collections.max(best.kept()) + 1);
    Set<Integer> related = new HashSet<>();
    Set<Variable> shared = new HashSet<>();
    int before;
    do {
      before = related.size();
      for (int i = 0; i < calls.size(); i++) {
        List<Variable> touched = new ArrayList<>(calls.get(i).defined());
        touched.addAll(calls.get(i).used());
        if (best.kept().contains(i) || !Collections.disjoint(shared, touched)) {
          related.add(i);
          shared.addAll(touched);
        }
      }
    } while (related.size() > before);
    Candidate candidate = best;
    for (int i = best.program().size() - 1; i >= 0; i--) {
      candidate = related.contains(i) ? candidate : candidate.without(i);
    }
    return candidate;
  }

  private void simplify(int position) {
    Call call = call(position);
    if (!call.properties().equals(Call.Properties.NONE)) {
      attempt(best.program().with(position, call.withProperties(Call.Properties.NONE)));
    }
    if (call.syscall().is(CallAttribute.NO_MINIMIZE)) {
      return;
    }
    List<Place> places = call(position).places();
    int tests = 0;
    int next = 0;
    while (next < places.size() && tests < MAX_VALUE_TESTS_PER_CALL) {
      boolean simplified = false;
      Place place = places.get(next);
      for (Value simpler : simpler(place)) {
        if (!simplified && tests++ < MAX_VALUE_TESTS_PER_CALL) {
          simplified = attempt(Edits.replace(best.program(), position, place, simpler));
        }
      }
      if (simplified) {
        places = call(position).places();
      } else {
        next++;
      }
    }
  }

  /** Simpler values for a place, the simplest first. */
  private static List<Value> simpler(Place place) {
    Value value = place.value();
    List<Value> values = new ArrayList<>();
    if (value instanceof Value.Scalar scalar && Integers.varies(scalar.type())) {
      values.add(Defaults.of(scalar.type(), place.direction()));
    } else if (value instanceof Value.Pointer pointer && pointer.type().optional()) {
      values.add(new Value.SpecialPointer(pointer.type(), 0));
    } else if (value instanceof Value.Array array
        && array.parts().size() > array.type().count().min()) {
      for (int i = Math.min(array.parts().size(), MAX_VALUE_TESTS_PER_CALL) - 1; i >= 0; i--) {
        List<Value> rest = new ArrayList<>(array.parts());
        rest.remove(i);
        values.add(array.withParts(rest));
      }
    } else if (value instanceof Value.Data data
        && data.type().kind() == BufferType.Kind.BLOB
        && place.direction() != Direction.OUT) {
      long half = Math.min(data.size(), Math.max(data.size() / 2, data.type().length().min()));
      values.add(new Value.Data(data.type(), data.content(), half));
      values.add(new Value.Data(data.type(), "", data.size()));
    }
    values.removeIf(value::equals);
    return values;
  }

  private Call call(int position) {
    return best.program().calls().get(position);
  }

  private boolean attempt(Program program) {
    return !program.equals(best.program()) && attempt(new Candidate(program, best.kept()));
  }

  private boolean attempt(Candidate candidate) {
    boolean holds = stillHolds.test(candidate);
    if (holds) {
      best = candidate;
    }
    return holds;
  }
}
