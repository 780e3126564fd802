package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.type.Syscall;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the constants that a description file needs. */
final class ConstantNames {
  private ConstantNames() {}

  /**
   * The numbers of its calls, what it defines, and each name that stands for a number or has a
   * capital letter, unless it is a type, a set, a field or a template's parameter.
   *
   * @param declared the names that all files of the folder declare
   */
  static Set<String> of(DescriptionFile file, Set<String> declared) {
    Set<String> names = new TreeSet<>(file.defines().keySet());
    for (Declaration declaration : file.declarations()) {
      Set<String> own = new HashSet<>();
      List<Term> terms = new ArrayList<>();
      if (declaration instanceof Declaration.Call call) {
        if (!Syscall.isPseudoName(call.name())) {
          names.add("__NR_" + Syscall.baseNameOf(call.name()));
        }
        terms.addAll(call.attributes());
        addMembers(call.arguments(), terms, own);
      } else if (declaration instanceof Declaration.Composite composite) {
        own.addAll(composite.parameters());
        terms.addAll(composite.attributes());
        addMembers(composite.members(), terms, own);
      } else if (declaration instanceof Declaration.Alias alias) {
        own.addAll(alias.parameters());
        terms.add(alias.type());
      } else if (declaration instanceof Declaration.ResourceKind resource) {
        terms.addAll(resource.values());
      } else {
        terms.addAll(((Declaration.FlagSet) declaration).members());
      }
      boolean listsNumbers =
          declaration instanceof Declaration.FlagSet
              || declaration instanceof Declaration.ResourceKind;
      Set<String> numbers =
          terms.stream()
              .flatMap(term -> listsNumbers ? namesIn(term) : constantsIn(term))
              .collect(Collectors.toSet());
      terms.stream()
          .flatMap(ConstantNames::namesIn)
          .filter(name -> numbers.contains(name) || name.chars().anyMatch(Character::isUpperCase))
          .filter(name -> !own.contains(name) && !declared.contains(name))
          .filter(name -> !name.equals("PTR_SIZE"))
          .forEach(names::add);
    }
    return names;
  }

  private static void addMembers(
      List<Declaration.Member> members, List<Term> terms, Set<String> own) {
    for (Declaration.Member member : members) {
      own.add(member.name());
      terms.add(member.type());
      terms.addAll(member.attributes());
    }
  }

  private static Stream<String> constantsIn(Term term) {
    return term.isName() && term.text().equals("const")
        ? term.arguments().stream().limit(1).flatMap(ConstantNames::namesIn)
        : term.arguments().stream().flatMap(ConstantNames::constantsIn);
  }

  private static Stream<String> namesIn(Term term) {
    Stream<String> inner =
        Stream.concat(term.tail().stream(), term.arguments().stream())
            .flatMap(ConstantNames::namesIn);
    return term.isName() ? Stream.concat(Stream.of(term.text()), inner) : inner;
  }
}
