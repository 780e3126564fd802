package dev.ozz.core.build;

import dev.ozz.core.base.Command;
import dev.ozz.core.kconfig.ConfigFile;
import dev.ozz.core.kconfig.KbuildGuards;
import dev.ozz.core.source.PatchedSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the options that provide the symbols which a module uses and the kernel lacks. */
record UndefinedSymbols(PatchedSource source, ConfigFile config) {
  private static final Pattern UNDEFINED = Pattern.compile("\"(\\w+)\" \\[[^]]*] undefined!");
  private static final Pattern CONDITION =
      Pattern.compile(
          "#\\s*(?:ifdef\\s+|if\\s+(?:defined|IS_ENABLED)\\s*\\(?)CONFIG_(\\w+)\\)?\\s*");

  /** A line for each symbol in modpost's output, each after a line break. */
  String explain(String output) {
    List<String> symbols =
        UNDEFINED.matcher(output).results().map(m -> m.group(1)).distinct().toList();
    if (symbols.isEmpty()) {
      return "";
    }
    List<String> files = new ArrayList<>();
    Command.of(
            "grep",
            "-rlE",
            "--include=*.c",
            "--include=*.S",
            exportOf(String.join("|", symbols)),
            ".")
        .in(source.tree().root())
        .onLine(line -> files.add(line.replaceFirst("^\\./", "")))
        .run();
    files.removeIf(file -> file.matches("(?:arch/(?!x86/)|tools/).*"));
    Collections.sort(files);
    return symbols.stream()
        .map(symbol -> "\n" + explain(symbol, files))
        .collect(Collectors.joining());
  }

  private String explain(String symbol, List<String> files) {
    Predicate<String> exports = Pattern.compile(exportOf(symbol)).asPredicate();
    KbuildGuards guards = new KbuildGuards(source, this::isOn);
    for (String file : files) {
      List<String> lines = source.lines(file).orElse(List.of());
      List<String> before = lines.stream().takeWhile(exports.negate()).toList();
      List<String> options =
          Stream.concat(guards.missing(file).stream(), conditionsAfter(before)).distinct().toList();
      if (before.size() < lines.size() && !options.isEmpty()) {
        return "%s is in %s, which needs %s. Put that in a fragment for --config."
            .formatted(
                symbol,
                file,
                options.stream()
                    .map(option -> ConfigFile.line(option, "y"))
                    .collect(Collectors.joining(" and ")));
      }
    }
    return "No option is known to export "
        + symbol
        + ". If another module does, give its --module first.";
  }

  /** The options that are off, of the conditionals that are still open after these lines. */
  private Stream<String> conditionsAfter(List<String> lines) {
    Deque<String> open = new ArrayDeque<>();
    for (String line : lines) {
      if (line.matches("#\\s*(?:endif|else|elif).*")) {
        open.pollLast();
      }
      if (line.matches("#\\s*(?:if|else|elif).*")) {
        Matcher condition = CONDITION.matcher(line);
        open.addLast(condition.matches() ? condition.group(1) : "");
      }
    }
    return open.stream().filter(option -> !option.isEmpty() && !isOn(option));
  }

  private boolean isOn(String option) {
    return !config.value(option).equals(ConfigFile.OFF);
  }

  private static String exportOf(String symbols) {
    return "EXPORT_\\w*SYMBOL\\w*\\((" + symbols + ")[,)]";
  }
}
