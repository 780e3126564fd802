package dev.ozz.syzlang.program;

import dev.ozz.syzlang.type.Syscall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One line of a program. */
public final class Call {
  /**
   * How a call is made.
   *
   * @param failNth the fault point to fail, or 0
   */
  public record Properties(int failNth, boolean async, int reruns) {
    public static final Properties NONE = new Properties(0, false, 0);
  }

  private record Variables(List<Variable> defined, List<Variable> used) {}

  private final Syscall syscall;
  private final List<Value> arguments;
  private final @Nullable Variable result;
  private final Properties properties;

  // Found on first use. Threads that race here store equal, immutable values.
  private @Nullable Variables variables;

  /** A call whose result, if it has one, is a new variable. */
  public Call(Syscall syscall, List<Value> arguments, Properties properties) {
    this(
        syscall,
        arguments,
        syscall.result() == null ? null : new Variable(syscall.result()),
        properties);
  }

  private Call(
      Syscall syscall, List<Value> arguments, @Nullable Variable result, Properties properties) {
    this.syscall = syscall;
    this.arguments = List.copyOf(arguments);
    this.result = result;
    this.properties = properties;
  }

  public Syscall syscall() {
    return syscall;
  }

  public List<Value> arguments() {
    return arguments;
  }

  public @Nullable Variable result() {
    return result;
  }

  public Properties properties() {
    return properties;
  }

  /** The same call, with the same result, on other arguments. */
  public Call withArguments(List<Value> replacements) {
    return new Call(syscall, replacements, result, properties);
  }

  /** The same call, made another way. */
  public Call withProperties(Properties replacement) {
    return new Call(syscall, arguments, result, replacement);
  }

  /** The resources that it makes. */
  public List<Variable> defined() {
    return variables().defined();
  }

  /** The results of earlier calls that it takes. */
  public List<Variable> used() {
    return variables().used();
  }

  /** Every value of the call, each before its parts. */
  public List<Place> places() {
    List<Place> places = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Place.ofArgument(this, i).collect(places);
    }
    return places;
  }

  /** Replaces each value by what {@code rule} gives for it, and then does so for its parts. */
  public Call rewrite(Function<Place, Value> rule) {
    List<Value> rewritten = Place.rewriteAll(arguments, i -> Place.ofArgument(this, i), rule);
    return rewritten == null ? this : withArguments(rewritten);
  }

  private Variables variables() {
    Variables found = variables;
    if (found == null) {
      List<Variable> defined = new ArrayList<>();
      List<Variable> used = new ArrayList<>();
      if (result != null) {
        defined.add(result);
      }
      collectVariables(arguments, defined, used);
      found = new Variables(List.copyOf(defined), List.copyOf(used));
      variables = found;
    }
    return found;
  }

  private static void collectVariables(
      List<Value> values, List<Variable> defined, List<Variable> used) {
    for (Value value : values) {
      if (value instanceof Value.Handle handle) {
        if (handle.defines() != null) {
          defined.add(handle.defines());
        }
        if (handle.use() != null) {
          used.add(handle.use().variable());
        }
      }
      collectVariables(value.parts(), defined, used);
    }
  }
}
