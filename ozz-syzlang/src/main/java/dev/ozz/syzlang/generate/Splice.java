package dev.ozz.syzlang.generate;

import static java.util.Objects.requireNonNull;

import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.DataArea;
import dev.ozz.syzlang.program.Place;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.program.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Copies calls from one program into another, and ties some of them to the host's resources. */
public final class Splice {
  private static final int ADOPT_PERCENT = 60;

  private final Map<Variable, Variable> renamed = new HashMap<>();

  private Splice() {}

  /** The donor's calls go in at {@code position}, as far as there is room. */
  static Program into(Program host, int position, Program donor, RandomChoices choices) {
    Splice splice = new Splice();
    List<Call> calls = new ArrayList<>(host.calls().subList(0, position));
    List<Variable> hosts = calls.stream().flatMap(call -> call.defined().stream()).toList();
    int room = Math.max(0, Program.MAX_CALLS - host.size());
    for (Call call : donor.calls().subList(0, Math.min(room, donor.size()))) {
      if (!splice.adoptAny(call, hosts, choices)) {
        calls.add(splice.copy(call));
      }
    }
    calls.addAll(host.calls().subList(position, host.size()));
    return Program.of(calls);
  }

  /**
   * A program that ends with the last call of each, after the set-up of both. A call of the set-up
   * that both have is made once, so the two work on the same resources. Empty if that is too long.
   */
  public static Optional<Program> join(Program first, Program second) {
    Splice splice = new Splice();
    DataArea area = new DataArea();
    first.calls().forEach(area::reserve);
    List<Call> unmatched = new ArrayList<>(setUpOf(first));
    List<Call> calls = new ArrayList<>(unmatched);
    for (Call call : setUpOf(second)) {
      if (!splice.adoptTwin(call, unmatched)) {
        calls.add(splice.copy(call));
      }
    }
    calls.add(first.calls().get(first.size() - 1));
    // As two threads, the last calls have their arguments in memory at the same time.
    calls.add(
        area.place(splice.copy(second.calls().get(second.size() - 1)).rewrite(Splice::unplaced)));
    return calls.size() > Program.MAX_CALLS ? Optional.empty() : Optional.of(Program.of(calls));
  }

  private static Value unplaced(Place place) {
    return place.value() instanceof Value.Pointer pointer
        ? new Value.Pointer(pointer.type(), Value.Pointer.UNPLACED, pointer.target())
        : place.value();
  }

  /** Whether {@link #join} would have the two share a resource. */
  public static boolean canShare(Program first, Program second) {
    return setUpOf(second).stream()
        .filter(call -> !call.defined().isEmpty())
        .anyMatch(call -> setUpOf(first).stream().anyMatch(twin -> canStandIn(twin, call)));
  }

  private static List<Call> setUpOf(Program program) {
    return program.calls().subList(0, program.size() - 1);
  }

  /** The same call, or one that makes a resource of the same family, such as another pipe. */
  private static boolean canStandIn(Call twin, Call call) {
    List<Variable> made = call.defined();
    return twin.defined().size() == made.size()
        && (twin.syscall().equals(call.syscall())
            || (!made.isEmpty()
                && made.get(0).kind().lineage().stream()
                    .anyMatch(
                        kind -> kind.parent() != null && twin.defined().get(0).kind().fits(kind))));
  }

  /** Stands the first call of the same kind in for this one, and takes it off the list. */
  private boolean adoptTwin(Call call, List<Call> unmatched) {
    List<Variable> made = call.defined();
    for (Call twin : unmatched) {
      if (canStandIn(twin, call)) {
        IntStream.range(0, made.size())
            .forEach(i -> renamed.put(made.get(i), twin.defined().get(i)));
        return unmatched.remove(twin);
      }
    }
    return false;
  }

  /** Perhaps stands the host's resources in for all that this call makes, so it can be left out. */
  private boolean adoptAny(Call call, List<Variable> hosts, RandomChoices choices) {
    if (call.defined().isEmpty() || !choices.percent(ADOPT_PERCENT)) {
      return false;
    }
    Map<Variable, Variable> adopted = new HashMap<>();
    for (Variable made : call.defined()) {
      List<Variable> fitting =
          hosts.stream().filter(host -> host.kind().fits(made.kind())).toList();
      if (fitting.isEmpty()) {
        return false;
      }
      adopted.put(made, choices.pick(fitting));
    }
    renamed.putAll(adopted);
    return true;
  }

  /** The two programs may share calls, so a copy gets variables of its own. */
  private Call copy(Call call) {
    Call rebound =
        call.rewrite(
            place -> place.value() instanceof Value.Handle handle ? copy(handle) : place.value());
    Call copy = new Call(call.syscall(), rebound.arguments(), call.properties());
    if (call.result() != null && copy.result() != null) {
      renamed.put(call.result(), copy.result());
    }
    return copy;
  }

  private Value copy(Value.Handle handle) {
    Value.Use use = handle.use();
    if (use != null) {
      use = new Value.Use(requireNonNull(renamed.get(use.variable())), use.divisor(), use.addend());
    }
    Variable defines = null;
    if (handle.defines() != null) {
      defines = new Variable(handle.defines().kind());
      renamed.put(handle.defines(), defines);
    }
    return new Value.Handle(handle.type(), handle.literal(), use, defines);
  }
}
