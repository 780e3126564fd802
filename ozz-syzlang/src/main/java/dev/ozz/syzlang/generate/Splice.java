package dev.ozz.syzlang.generate;

import static java.util.Objects.requireNonNull;

import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.program.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies calls from one program into another, and ties some of them to the host's resources. */
final class Splice {
  private static final int ADOPT_PERCENT = 60;

  private final RandomChoices choices;
  private final List<Variable> hosts = new ArrayList<>();
  private final Map<Variable, Variable> renamed = new HashMap<>();

  private Splice(RandomChoices choices) {
    this.choices = choices;
  }

  /** The donor's calls go in at {@code position}, as far as there is room. */
  static Program into(Program host, int position, Program donor, RandomChoices choices) {
    Splice splice = new Splice(choices);
    List<Call> calls = new ArrayList<>(host.calls().subList(0, position));
    calls.forEach(call -> splice.hosts.addAll(call.defined()));
    int room = Math.max(0, Program.MAX_CALLS - host.size());
    for (Call call : donor.calls().subList(0, Math.min(room, donor.size()))) {
      if (!splice.adoptHostResources(call)) {
        calls.add(splice.copy(call));
      }
    }
    calls.addAll(host.calls().subList(position, host.size()));
    return Program.of(calls);
  }

  /** Perhaps stands the host's resources in for all that this call makes, so it can be left out. */
  private boolean adoptHostResources(Call call) {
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
