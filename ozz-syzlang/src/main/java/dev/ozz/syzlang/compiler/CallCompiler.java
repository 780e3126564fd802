package dev.ozz.syzlang.compiler;

import dev.ozz.syzlang.exec.ExecutableCall;
import dev.ozz.syzlang.type.CallAttribute;
import dev.ozz.syzlang.type.Field;
import dev.ozz.syzlang.type.Resource;
import dev.ozz.syzlang.type.ScalarType;
import dev.ozz.syzlang.type.Storage;
import dev.ozz.syzlang.type.Syscall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Compiles calls, and notes why it drops those that lack a constant. */
final class CallCompiler {
  private static final int MAX_ARGUMENTS = 9;
  private static final Set<String> IGNORED_ATTRIBUTES =
      Set.of(
          "ignore_return",
          "breaks_returns",
          "remote_cover",
          "kfuzz_test",
          "fsck",
          "filesystem",
          "no_squash");

  private record Slot(String baseName, int index) {}

  private final Compilation compilation;
  private final Map<Slot, Integer> widths = new HashMap<>();
  private final Map<Syscall, Position> calls = new LinkedHashMap<>();
  private final Map<String, String> dropped = new HashMap<>();

  CallCompiler(Compilation compilation, List<DescriptionFile> files) {
    this.compilation = compilation;
    for (DescriptionFile file : files) {
      if (!file.hasMeta("automatic")) {
        callsOf(file).forEach(this::noteWidths);
      }
    }
    for (DescriptionFile file : files) {
      callsOf(file).forEach(call -> compile(call, file.hasMeta("automatic")));
    }
  }

  /** The calls, in the order of their files, each with the line that declares it. */
  Map<Syscall, Position> calls() {
    return calls;
  }

  Map<String, String> dropped() {
    return dropped;
  }

  private static Stream<Declaration.Call> callsOf(DescriptionFile file) {
    return file.declarations().stream()
        .filter(Declaration.Call.class::isInstance)
        .map(Declaration.Call.class::cast);
  }

  /** An {@code intN} in any variant tells how wide that argument of the system call is. */
  private void noteWidths(Declaration.Call call) {
    for (int i = 0; i < call.arguments().size(); i++) {
      Term type = compilation.names().expand(call.arguments().get(i).type());
      Storage storage = ScalarCompiler.integerNamed(type.text());
      if (storage != null) {
        widths.merge(new Slot(Syscall.baseNameOf(call.name()), i), storage.bytes(), Math::max);
      }
    }
  }

  private void compile(Declaration.Call call, boolean automatic) {
    TypeCompiler types = new TypeCompiler(compilation);
    long number = number(call, types.numbers());
    List<Field> arguments = arguments(call, types, automatic);
    Set<CallAttribute> attributes = new HashSet<>();
    if (automatic) {
      attributes.add(CallAttribute.AUTOMATIC);
    }
    long timeout = 0;
    for (Term attribute : call.attributes()) {
      if (attribute.text().equals("timeout") || attribute.text().equals("prog_timeout")) {
        Term millis = attribute.arguments(1, 1, attribute.text() + "[milliseconds]").get(0);
        timeout = Math.max(timeout, types.numbers().value(millis));
      } else if (!IGNORED_ATTRIBUTES.contains(attribute.text())) {
        attributes.add(attribute(attribute));
      }
    }
    Resource result = call.result() == null ? null : result(call.result(), types);
    Term missing = types.numbers().firstMissing();
    if (missing == null) {
      calls.put(
          new Syscall(call.name(), number, arguments, result, attributes, timeout),
          call.position());
    } else {
      dropped.put(
          call.name(),
          call.position()
              + " needs "
              + missing.text()
              + ", which no .const file defines for amd64");
    }
  }

  private static long number(Declaration.Call call, Numbers numbers) {
    if (Syscall.isPseudoName(call.name())) {
      return ExecutableCall.PSEUDO;
    }
    String name = "__NR_" + Syscall.baseNameOf(call.name());
    return numbers.value(Term.of(call.position(), Term.Kind.NAME, name, List.of(), List.of()));
  }

  private List<Field> arguments(Declaration.Call call, TypeCompiler types, boolean automatic) {
    if (call.arguments().size() > MAX_ARGUMENTS) {
      throw call.position().error(call.name() + " has over 9 arguments. Pass a struct");
    }
    List<Field> fields = new ArrayList<>();
    for (Declaration.Member argument : call.arguments()) {
      Slot slot = new Slot(Syscall.baseNameOf(call.name()), fields.size());
      int bytes = automatic ? Long.BYTES : widths.getOrDefault(slot, Long.BYTES);
      if (!argument.attributes().isEmpty()) {
        throw argument.attributes().get(0).error("is no attribute of an argument. Remove it");
      }
      fields.add(new Field(argument.name(), types.argument(argument.type(), bytes)));
    }
    return fields;
  }

  private static Resource result(Term term, TypeCompiler types) {
    if (types.argument(term, Long.BYTES) instanceof ScalarType.Handle handle) {
      return handle.resource();
    }
    throw term.error("is not a resource, so a call cannot return it. Leave it out");
  }

  private static CallAttribute attribute(Term term) {
    for (CallAttribute attribute : CallAttribute.values()) {
      if (term.is(attribute.name().toLowerCase(Locale.ROOT))) {
        return attribute;
      }
    }
    throw term.error("is no attribute of a call. Correct or remove it");
  }
}
