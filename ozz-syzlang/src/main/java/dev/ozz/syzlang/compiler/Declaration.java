package dev.ozz.syzlang.compiler;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A named thing in a description file, as written. */
sealed interface Declaration {
  Position position();

  String name();

  /** An argument, a field or an option. */
  record Member(Position position, String name, Term type, List<Term> attributes) {}

  record Call(
      Position position,
      String name,
      List<Member> arguments,
      @Nullable Term result,
      List<Term> attributes)
      implements Declaration {}

  record ResourceKind(Position position, String name, Term base, List<Term> values)
      implements Declaration {}

  record FlagSet(Position position, String name, List<Term> members) implements Declaration {}

  record Alias(Position position, String name, List<String> parameters, Term type)
      implements Declaration {}

  record Composite(
      Position position,
      String name,
      List<String> parameters,
      boolean union,
      List<Member> members,
      List<Term> attributes)
      implements Declaration {}
}
