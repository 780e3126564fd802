package dev.ozz.syzlang.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.syzlang.type.TypeGraph;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The declarations of all files, by name. Types, flag sets and calls are named apart. */
final class Namespace {
  private static final String BUILT_IN =
      """
      type bool8 int8[0:1]
      type bool16 int16[0:1]
      type bool32 int32[0:1]
      type bool64 int64[0:1]
      type boolptr intptr[0:1]
      type filename string[filename]
      type buffer[DIRECTION] ptr[DIRECTION, array[int8]]
      type optional[T] [
        val T
        void void
      ] [varlen]
      """;

  private final Map<String, Declaration> types = new LinkedHashMap<>();
  private final Map<String, Declaration.FlagSet> sets = new HashMap<>();
  private final Map<String, Declaration.Call> calls = new HashMap<>();

  Namespace(List<DescriptionFile> files, List<Declaration> borrowed) {
    DescriptionParser.parse("built in", BUILT_IN.getBytes(ISO_8859_1))
        .declarations()
        .forEach(this::add);
    borrowed.forEach(this::add);
    files.forEach(file -> file.declarations().forEach(this::add));
  }

  @Nullable Declaration type(String name) {
    return types.get(name);
  }

  Collection<Declaration> types() {
    return types.values();
  }

  Declaration.@Nullable FlagSet set(Term name) {
    return name.isName() && name.weight() == 1 ? sets.get(name.text()) : null;
  }

  /** Pairs a template's parameters with the arguments of one use. */
  static Map<String, Term> bind(List<String> parameters, Term use) {
    if (use.arguments().size() != parameters.size()) {
      String usage = use.text() + (parameters.isEmpty() ? " alone" : parameters.toString());
      throw use.error("has the wrong number of arguments. Write " + usage);
    }
    Map<String, Term> bindings = new HashMap<>();
    for (int i = 0; i < parameters.size(); i++) {
      bindings.put(parameters.get(i), use.arguments().get(i));
    }
    return bindings;
  }

  /** Replaces aliases until the term names something else. A last {@code opt} is kept. */
  Term expand(Term use) {
    Term term = use;
    for (int depth = 0; depth < TypeGraph.MAX_DEPTH; depth++) {
      if (!term.isName() || !(types.get(term.text()) instanceof Declaration.Alias alias)) {
        return term;
      }
      term = expandOnce(alias, term);
    }
    throw use.error("is an alias of itself. Give it a real type");
  }

  private static Term expandOnce(Declaration.Alias alias, Term use) {
    List<Term> given = use.arguments();
    int count = alias.parameters().size();
    boolean optional = given.size() == count + 1 && given.get(count).is("opt");
    Term plain = optional ? use.withArguments(given.subList(0, count)) : use;
    Term body = alias.type().substitute(bind(alias.parameters(), plain));
    List<Term> arguments = new ArrayList<>(body.arguments());
    if (optional && arguments.stream().noneMatch(argument -> argument.is("opt"))) {
      arguments.add(given.get(count));
    }
    List<Term> tail = use.tail().isEmpty() ? body.tail() : use.tail();
    return Term.of(use.position(), body.kind(), body.text(), tail, arguments);
  }

  private void add(Declaration declaration) {
    Declaration earlier;
    if (declaration instanceof Declaration.Call call) {
      earlier = calls.put(call.name(), call);
    } else if (declaration instanceof Declaration.FlagSet set) {
      earlier = set.name().equals("_") ? null : sets.put(set.name(), set);
    } else {
      earlier = types.put(declaration.name(), declaration);
    }
    if (earlier != null) {
      throw declaration
          .position()
          .error(
              declaration.name() + " is also declared at " + earlier.position() + ". Rename one");
    }
  }
}
