package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.SyzlangException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A type, number, range, path, attribute or condition, as written: {@code head:tail[arguments]}.
 *
 * @param text a name, an operator, the bytes of a string, or a number in signed decimal
 * @param weight how many terms it is made of
 */
record Term(
    Position position, Kind kind, String text, List<Term> tail, List<Term> arguments, int weight) {
  /** Templates can double a term at each step, so its size needs a limit. */
  private static final int MAX_WEIGHT = 1000;

  enum Kind {
    NAME,
    NUMBER,
    STRING,
    OPERATOR
  }

  static Term of(Position position, Kind kind, String text, List<Term> tail, List<Term> arguments) {
    int weight = 1;
    for (Term part : tail) {
      weight += part.weight;
    }
    for (Term part : arguments) {
      weight += part.weight;
    }
    if (weight > MAX_WEIGHT) {
      throw position.error(
          "this type grows to over "
              + MAX_WEIGHT
              + " terms. Check for a template that uses itself");
    }
    return new Term(position, kind, text, tail, arguments, weight);
  }

  boolean isName() {
    return kind == Kind.NAME;
  }

  /** Whether this is that name and nothing more. */
  boolean is(String word) {
    return isName() && weight == 1 && text.equals(word);
  }

  Term head() {
    return of(position, kind, text, List.of(), List.of());
  }

  Term withArguments(List<Term> replacements) {
    return of(position, kind, text, tail, replacements);
  }

  /** The arguments, which must number from {@code min} to {@code max}, as in {@code usage}. */
  List<Term> arguments(int min, int max, String usage) {
    if (arguments.size() < min || arguments.size() > max) {
      throw error("has the wrong number of arguments. Write " + usage);
    }
    return arguments;
  }

  /** The names of {@code a:b:c}. */
  List<String> path() {
    List<Term> steps = Stream.concat(Stream.of(this), tail.stream()).toList();
    if (!arguments.isEmpty() || !steps.stream().allMatch(Term::isName)) {
      throw error("is not a path. Write field names, joined by colons");
    }
    return steps.stream().map(Term::text).toList();
  }

  /** Puts a template's arguments in the place of its parameters. */
  Term substitute(Map<String, Term> bindings) {
    if (bindings.isEmpty()) {
      return this;
    }
    Term bound = isName() ? bindings.get(text) : null;
    if (weight == 1) {
      return bound != null ? bound : this;
    }
    Term base = bound != null ? bound : head();
    if (!base.arguments.isEmpty() && !arguments.isEmpty()) {
      throw error("gives arguments to " + base.excerpt() + ", which has them. Drop one list");
    }
    List<Term> newTail = new ArrayList<>(base.tail);
    for (Term step : tail) {
      Term replaced = step.substitute(bindings);
      newTail.add(replaced.head());
      newTail.addAll(replaced.tail);
    }
    List<Term> newArguments = new ArrayList<>(base.arguments);
    arguments.forEach(argument -> newArguments.add(argument.substitute(bindings)));
    return of(position, base.kind, base.text, newTail, newArguments);
  }

  /** An error whose message goes on from this term's text. */
  SyzlangException error(String predicate) {
    return position.error(excerpt() + " " + predicate);
  }

  private String excerpt() {
    return SourceText.excerpt(toString());
  }

  /** The same for equal terms wherever they are written, so it names a template's instance. */
  @Override
  public String toString() {
    StringBuilder out = new StringBuilder(kind == Kind.STRING ? '"' + text + '"' : text);
    tail.forEach(step -> out.append(':').append(step));
    for (int i = 0; i < arguments.size(); i++) {
      out.append(i == 0 ? "[" : ", ").append(arguments.get(i));
    }
    return arguments.isEmpty() ? out.toString() : out + "]";
  }
}
