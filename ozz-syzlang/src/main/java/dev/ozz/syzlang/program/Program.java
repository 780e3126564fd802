package dev.ozz.syzlang.program;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A sequence of calls. It never changes, and equals any program with the same text. */
public final class Program {
  public static final int MAX_CALLS = 40;

  private final List<Call> calls;

  // Written on first use. Threads that race here store equal, immutable values.
  private @Nullable List<String> lines;

  private Program(List<Call> calls) {
    this.calls = List.copyOf(calls);
  }

  /**
   * Makes a program of these calls. Harmful ones are defused, and a use of a result that no earlier
   * call makes falls back to its default.
   */
  public static Program of(List<Call> calls) {
    Set<Variable> defined = new HashSet<>();
    List<Call> safe = new ArrayList<>();
    for (Call call : calls) {
      Call bound =
          defined.containsAll(call.used())
              ? call
              : call.rewrite(place -> unbindUnless(place.value(), defined));
      Call defused = HarmfulCalls.defuse(bound);
      safe.add(defused);
      defined.addAll(defused.defined());
    }
    return new Program(safe);
  }

  private static Value unbindUnless(Value value, Set<Variable> defined) {
    return value instanceof Value.Handle handle
            && handle.use() != null
            && !defined.contains(handle.use().variable())
        ? handle.unbound()
        : value;
  }

  public List<Call> calls() {
    return calls;
  }

  public int size() {
    return calls.size();
  }

  /** The program without one call. Those that used its results get defaults. */
  public Program without(int index) {
    List<Call> rest = new ArrayList<>(calls);
    rest.remove(index);
    return of(rest);
  }

  /** The program with another call at this position. */
  public Program with(int index, Call replacement) {
    List<Call> changed = new ArrayList<>(calls);
    changed.set(index, replacement);
    return of(changed);
  }

  /** The program with its last call made twice, unless it is full or that call fills in results. */
  public Program repeatingLast() {
    if (calls.isEmpty() || calls.size() == MAX_CALLS) {
      return this;
    }
    Call last = calls.get(calls.size() - 1);
    if (last.defined().size() > (last.result() == null ? 0 : 1)) {
      return this;
    }
    List<Call> longer = new ArrayList<>(calls);
    longer.add(new Call(last.syscall(), last.arguments(), last.properties()));
    return new Program(longer);
  }

  /** The first {@code count} calls. */
  public Program prefix(int count) {
    return new Program(calls.subList(0, count));
  }

  /** The results that some call takes. */
  public Set<Variable> usedVariables() {
    Set<Variable> used = new HashSet<>();
    calls.forEach(call -> used.addAll(call.used()));
    return used;
  }

  /** Each call in canonical form, which is ASCII. */
  public List<String> lines() {
    List<String> written = lines;
    if (written == null) {
      written = calls.stream().map(new CallWriter(usedVariables())::write).toList();
      lines = written;
    }
    return written;
  }

  /** The canonical text. */
  public String text() {
    return lines().stream().map(line -> line + "\n").collect(Collectors.joining());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Program program && lines().equals(program.lines());
  }

  @Override
  public int hashCode() {
    return lines().hashCode();
  }

  @Override
  public String toString() {
    return text();
  }
}
