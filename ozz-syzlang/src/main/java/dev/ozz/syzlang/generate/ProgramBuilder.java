package dev.ozz.syzlang.generate;

import dev.ozz.syzlang.program.Call;
import dev.ozz.syzlang.program.Conditions;
import dev.ozz.syzlang.program.DataArea;
import dev.ozz.syzlang.program.Lengths;
import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.program.Value;
import dev.ozz.syzlang.program.Variable;
import dev.ozz.syzlang.type.Direction;
import dev.ozz.syzlang.type.Resource;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Syscall;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Adds calls at one point of a program, and favours those that use what it already holds. */
final class ProgramBuilder {
  private static final int UNRELATED_PERCENT = 10;
  private static final int MOST_SPECIFIC_PERCENT = 65;
  private static final int MAX_MAKER_DEPTH = 5;
  private static final int MAX_MAKERS_PER_STEP = 6;
  private static final int TRIES_FOR_A_NEW_CALL = 3;

  private final CallIndex index;
  private final RandomChoices choices;
  private final List<Call> calls = new ArrayList<>();
  private final List<Call> later;
  private final List<Variable> held = new ArrayList<>();
  private final Set<Variable> used = new HashSet<>();
  private final Set<Syscall> present = new HashSet<>();
  private final List<Value.Pages> mappings = new ArrayList<>();
  private final DataArea area = new DataArea();
  private int makerDepth;
  private int makersLeft = MAX_MAKERS_PER_STEP;

  /** New calls go between {@code earlier} and {@code later}. */
  ProgramBuilder(CallIndex index, RandomChoices choices, List<Call> earlier, List<Call> later) {
    this.index = index;
    this.choices = choices;
    this.later = later;
    earlier.forEach(this::append);
    earlier.forEach(this::noteMemory);
    later.forEach(this::noteMemory);
    later.forEach(this::noteUse);
  }

  int size() {
    return calls.size() + later.size();
  }

  /** The program, cut to the largest size if it has outgrown that. */
  Program build() {
    List<Call> all = new ArrayList<>(calls);
    all.addAll(later);
    return Program.of(all.subList(0, Math.min(all.size(), Program.MAX_CALLS)));
  }

  /** Adds one call, after any that make what it lacks. */
  void addCall() {
    if (choices.percent(UNRELATED_PERCENT)) {
      addCallOn(null);
    } else {
      addRelatedCall();
    }
  }

  /** Adds a call on a resource that the program holds, if it holds any. */
  void addRelatedCall() {
    addCallOn(held.isEmpty() ? null : choices.pick(held, made -> used.contains(made) ? 1 : 2));
  }

  private void addCallOn(@Nullable Variable subject) {
    makersLeft = MAX_MAKERS_PER_STEP;
    Syscall syscall = pickTaker(subject);
    for (int i = 1;
        i < TRIES_FOR_A_NEW_CALL && present.contains(syscall) && choices.percent(80);
        i++) {
      syscall = pickTaker(subject);
    }
    add(syscall, subject);
  }

  /** A call that takes the subject, as its most specific kind more often than as a general one. */
  private Syscall pickTaker(@Nullable Variable subject) {
    CallIndex.Pool chosen = index.all();
    for (Resource kind : subject == null ? List.<Resource>of() : subject.kind().lineage()) {
      CallIndex.Pool takers = index.takers(kind);
      if (takers != null) {
        chosen = takers;
        if (choices.percent(MOST_SPECIFIC_PERCENT)) {
          break;
        }
      }
    }
    return chosen.pick(choices);
  }

  private Call add(Syscall syscall, @Nullable Variable subject) {
    ValueGenerator values = values(subject);
    List<Value> arguments = new ArrayList<>();
    syscall.arguments().forEach(field -> arguments.add(values.field(field, Direction.IN)));
    return finish(new Call(syscall, arguments, Call.Properties.NONE), values, true);
  }

  /** Makes values for the next call; the first place that fits the subject gets it. */
  ValueGenerator values(@Nullable Variable subject) {
    return new ValueGenerator(choices, new CallSupply(subject), mappings);
  }

  /** Repairs a new or changed call's conditions, addresses and perhaps lengths, and adds it. */
  Call finish(Call draft, ValueGenerator values, boolean recomputeLengths) {
    UnaryOperator<Call> lengths = recomputeLengths ? Lengths::recompute : UnaryOperator.identity();
    Call call = Conditions.settle(lengths.apply(draft), values::field);
    area.reserve(call);
    call = lengths.apply(area.place(call));
    append(call);
    return call;
  }

  private void append(Call call) {
    calls.add(call);
    held.addAll(call.defined());
    noteUse(call);
  }

  private void noteUse(Call call) {
    used.addAll(call.used());
    present.add(call.syscall());
  }

  private void noteMemory(Call call) {
    area.reserve(call);
    for (Value argument : call.arguments()) {
      if (argument instanceof Value.Pages pages) {
        mappings.add(pages);
      }
    }
  }

  /** Adds a call that makes this kind, and returns what it made. */
  private @Nullable Variable make(Resource kind) {
    Syscall maker = index.maker(kind, choices);
    if (maker == null || makerDepth >= MAX_MAKER_DEPTH || makersLeft == 0) {
      return null;
    }
    makersLeft--;
    makerDepth++;
    List<Variable> made = fitting(add(maker, null).defined(), kind);
    makerDepth--;
    return made.isEmpty() ? null : choices.pick(made);
  }

  private static List<Variable> fitting(List<Variable> variables, Resource kind) {
    List<Variable> found = new ArrayList<>();
    for (Variable variable : variables) {
      if (variable.kind().fits(kind)) {
        found.add(variable);
      }
    }
    return found;
  }

  /** Chooses the resources of one call. */
  private final class CallSupply implements ValueGenerator.Supply {
    private final Set<Variable> taken = new HashSet<>();
    private @Nullable Variable subject;

    CallSupply(@Nullable Variable subject) {
      this.subject = subject;
      take(subject);
    }

    @Override
    public @Nullable Variable variableFor(ScalarType.Handle type) {
      Variable variable = choose(type);
      take(variable);
      return variable;
    }

    /** What one call made is often one object, as the two ends of a pipe are. */
    private void take(@Nullable Variable variable) {
      for (Call call : calls) {
        if (variable != null && call.defined().contains(variable)) {
          taken.addAll(call.defined());
        }
      }
    }

    private @Nullable Variable choose(ScalarType.Handle type) {
      Resource kind = type.resource();
      if (subject != null && subject.kind().fits(kind)) {
        Variable chosen = subject;
        subject = null;
        return chosen;
      }
      List<Variable> candidates = fitting(held, kind);
      // Most calls that take two of a kind refuse the same one twice.
      boolean spent = taken.containsAll(candidates);
      if (choices.percent(!type.optional() ? 1 : spent ? 90 : 40)) {
        return null;
      }
      if (!type.optional() && (candidates.isEmpty() || choices.percent(spent ? 90 : 4))) {
        Variable made = make(kind);
        if (made != null) {
          return made;
        }
      }
      return candidates.isEmpty()
          ? null
          : choices.pick(candidates, variable -> taken.contains(variable) ? 1 : 10);
    }
  }
}
