package dev.ozz.syzlang.compiler;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a user's descriptions take from the embedded ones. The user's own names always win. */
final class Borrowing {
  private static final Pattern TAKES_A_FIELD =
      Pattern.compile("len|bytesize\\d?|bitsize|offsetof|const");

  private final Set<String> own;
  private final List<DescriptionFile> embedded;

  Borrowing(List<DescriptionFile> users, List<DescriptionFile> embedded) {
    this.own = declarations(users).map(Borrowing::keyOf).collect(Collectors.toSet());
    this.embedded =
        embedded.stream().map(file -> file.keeping(one -> !own.contains(keyOf(one)))).toList();
  }

  /** The embedded files, without what the user declares too. */
  List<DescriptionFile> all() {
    return embedded;
  }

  /** The types and sets that the files name and do not declare, and what those name in turn. */
  List<Declaration> neededBy(List<DescriptionFile> users) {
    Map<String, List<Declaration>> offered =
        declarations(embedded)
            .filter(one -> !(one instanceof Declaration.Call))
            .collect(Collectors.groupingBy(Declaration::name, HashMap::new, Collectors.toList()));
    // A user's type also hides a set of its name, which would otherwise come along unasked.
    declarations(users)
        .filter(one -> !(one instanceof Declaration.Call))
        .map(Declaration::name)
        .forEach(offered::remove);
    List<Declaration> needed = new ArrayList<>();
    Deque<Declaration> waiting =
        declarations(users).collect(Collectors.toCollection(ArrayDeque::new));
    while (!waiting.isEmpty()) {
      for (String name : termsOf(waiting.remove()).flatMap(Borrowing::namesIn).toList()) {
        List<Declaration> found = Objects.requireNonNullElse(offered.remove(name), List.of());
        needed.addAll(found);
        waiting.addAll(found);
      }
    }
    return needed;
  }

  private static Stream<Declaration> declarations(List<DescriptionFile> files) {
    return files.stream()
        .filter(DescriptionFile::appliesToTarget)
        .flatMap(file -> file.declarations().stream());
  }

  /** Types, sets and calls are named apart. */
  private static String keyOf(Declaration declaration) {
    if (declaration instanceof Declaration.Call) {
      return "call " + declaration.name();
    }
    return (declaration instanceof Declaration.FlagSet ? "set " : "type ") + declaration.name();
  }

  private static Stream<Term> termsOf(Declaration declaration) {
    if (declaration instanceof Declaration.Call call) {
      return Stream.concat(
          call.arguments().stream().map(Declaration.Member::type),
          Stream.ofNullable(call.result()));
    } else if (declaration instanceof Declaration.Composite composite) {
      return composite.members().stream().map(Declaration.Member::type);
    } else if (declaration instanceof Declaration.Alias alias) {
      return Stream.of(alias.type());
    } else if (declaration instanceof Declaration.ResourceKind resource) {
      return Stream.of(resource.base());
    }
    return ((Declaration.FlagSet) declaration).members().stream();
  }

  private static Stream<String> namesIn(Term term) {
    if (!term.isName()) {
      return Stream.empty();
    }
    int skipped = TAKES_A_FIELD.matcher(term.text()).matches() ? 1 : 0;
    return Stream.concat(
        Stream.of(term.text()),
        term.arguments().stream().skip(skipped).flatMap(Borrowing::namesIn));
  }
}
