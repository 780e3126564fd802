package dev.ozz.core.repro;

import dev.ozz.core.base.NativeSources;
import dev.ozz.core.vm.Calls;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes the code of the pseudo-calls that a program uses from the executor's own source. */
final class PseudoCalls {
  private static final Pattern OWN_HEADER = Pattern.compile("(?m)^#include \"(\\w+)\\.h\"\n");
  private static final Pattern CALLED = Pattern.compile("\\b(\\w+)\\(");
  private static final Pattern PREAMBLE =
      Pattern.compile("(?m)^(?:// SPDX.*|/\\* SPDX.*|#define _GNU_SOURCE)\n");
  private static final Pattern LINK_NAME =
      Pattern.compile("(?:TAP_NAME|\\.name =|\\.peer =) \"(\\w+)\"");
  private static final String PROTOCOL = "ozz_protocol";

  private final NativeSources executor = NativeSources.load("executor");
  private final Map<String, String> functions = new TreeMap<>();
  private final Set<String> units = new LinkedHashSet<>();

  /** Returns the name of a C function that takes the call's arguments as an array. */
  String use(String name) {
    Matcher found =
        Pattern.compile(
                "(?s)case OZZ_PSEUDO_%s:\n(.*?)\t(?:case|default)\\b"
                    .formatted(Pattern.quote(name.toUpperCase(Locale.ROOT))))
            .matcher(executor.text("pseudo.c"));
    if (!found.find()) {
      throw new IllegalArgumentException("the executor has no " + name);
    }
    String body = found.group(1).replaceAll("(?m)^\t\t", "\t").replaceAll("\\bp\\[", "(void *)a[");
    CALLED.matcher(body).results().forEach(call -> addUnitOf(call.group(1)));
    functions.put(
        name, "static long %s(const ozz_word *a)\n{\n\t(void)a;\n%s}\n".formatted(name, body));
    return name;
  }

  /** Adds a unit of the executor, and whatever that needs. */
  void useUnit(String unit) {
    if (!unit.equals(PROTOCOL) && units.add(unit)) {
      OWN_HEADER
          .matcher(executor.text(unit + ".c"))
          .results()
          .forEach(header -> useUnit(header.group(1)));
    }
  }

  boolean usesNetwork() {
    return units.contains("tap");
  }

  /** The names of the sandbox's network devices. */
  Stream<String> links() {
    return Stream.of("tap.c", "links.c")
        .flatMap(file -> LINK_NAME.matcher(executor.text(file)).results())
        .map(name -> name.group(1));
  }

  /** All that has been used, in the order in which C needs it. */
  String code() {
    Stream<String> pasted =
        Stream.of(".h", ".c")
            .flatMap(suffix -> units.stream().map(unit -> executor.text(unit + suffix)))
            .map(text -> OWN_HEADER.matcher(PREAMBLE.matcher(text).replaceAll("")).replaceAll(""));
    return Stream.concat(pasted, functions.values().stream())
        .map(text -> text + "\n")
        .collect(
            Collectors.joining(
                "",
                units.isEmpty()
                    ? ""
                    : "#define OZZ_PROGRAM_DESCRIPTORS %d\n\n".formatted(Calls.PROGRAM_DESCRIPTORS),
                ""));
  }

  private void addUnitOf(String function) {
    Pattern declaration = Pattern.compile("(?m)^\\w.*\\b" + function + "\\(");
    executor.names().stream()
        .filter(name -> name.endsWith(".h") && declaration.matcher(executor.text(name)).find())
        .forEach(name -> useUnit(name.substring(0, name.length() - 2)));
  }
}
