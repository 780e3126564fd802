package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.type.TypeGraph;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The members of integer and string sets, with the sets that they name flattened. */
final class FlagSets {
  private final Namespace names;
  private final ConstantTable constants;
  private final Map<String, List<Term>> flattened = new HashMap<>();

  FlagSets(Namespace names, ConstantTable constants) {
    this.names = names;
    this.constants = constants;
  }

  /** The values of a set, without those whose constant is missing. */
  List<Long> integers(Term name) {
    Set<Long> values = new LinkedHashSet<>();
    for (Term member : members(name, 0)) {
      if (member.kind() == Term.Kind.STRING) {
        throw name.error("holds strings. Use it in string[...]");
      }
      Numbers numbers = new Numbers(constants);
      long value = numbers.value(member);
      if (numbers.firstMissing() == null) {
        values.add(value);
      }
    }
    return List.copyOf(values);
  }

  List<String> strings(Term name) {
    List<Term> members = members(name, 0);
    if (members.stream().anyMatch(member -> member.kind() != Term.Kind.STRING)) {
      throw name.error("holds integers. Use it in flags[...]");
    }
    return members.stream().map(Term::text).toList();
  }

  private List<Term> members(Term name, int depth) {
    Declaration.FlagSet set = names.set(name);
    if (set == null) {
      throw name.error("is not a set of flags. Declare it, or correct the name");
    }
    List<Term> known = flattened.get(set.name());
    if (known != null) {
      return known;
    }
    if (depth > TypeGraph.MAX_DEPTH) {
      throw name.error("is a member of itself. Remove it from the set");
    }
    Map<String, Term> members = new LinkedHashMap<>();
    for (Term member : set.members()) {
      for (Term leaf : names.set(member) == null ? List.of(member) : members(member, depth + 1)) {
        members.putIfAbsent(leaf.toString(), leaf);
      }
    }
    List<Term> result = List.copyOf(members.values());
    flattened.put(set.name(), result);
    return result;
  }
}
