package dev.ozz.core.kconfig;

import dev.ozz.core.source.SourceFiles;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which symbols a tree defines, and which others their conditions mention. Kconfig itself decides
 * every value; this only explains its decisions and picks what to ask it for.
 */
public final class KconfigSymbols {
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?:(config|menuconfig|source|if|menu|comment) +|(choice|endif|endmenu|endchoice)\\b"
              + "|\\s+(depends on) +)(.*)");
  private static final Pattern POSITIVE_SYMBOL = Pattern.compile("(?<![!\\w])[A-Z0-9]*[A-Z]\\w*");

  private final Map<String, Set<String>> needs = new HashMap<>();
  private final Deque<Set<String>> blocks = new ArrayDeque<>();
  private final Set<String> filesRead = new HashSet<>();
  private final SourceFiles source;

  public KconfigSymbols(SourceFiles source) {
    this.source = source;
    read("Kconfig");
  }

  public Set<String> all() {
    return needs.keySet();
  }

  public Set<String> needs(String symbol) {
    return needs.getOrDefault(symbol, Set.of());
  }

  /** {@code symbols}, and what they need by way of the symbols that {@code follow} accepts. */
  public Set<String> closure(Collection<String> symbols, Predicate<String> follow) {
    Set<String> found = new HashSet<>(symbols);
    Deque<String> waiting = new ArrayDeque<>(symbols);
    while (!waiting.isEmpty()) {
      needs(waiting.pop()).stream().filter(follow).filter(found::add).forEach(waiting::push);
    }
    return found;
  }

  private void read(String file) {
    if (!filesRead.add(file)) {
      return;
    }
    Set<String> entry = new HashSet<>();
    String text = String.join("\n", source.lines(file).orElse(List.of())).replace("\\\n", " ");
    for (String line : text.lines().toList()) {
      Matcher statement = STATEMENT.matcher(line);
      if (statement.matches()) {
        String rest = statement.group(4).replaceFirst("#.*", "").strip();
        entry = apply(line.strip().split("\\W", 2)[0], rest, entry);
      }
    }
  }

  /** Returns the set that a following {@code depends on} adds to. */
  private Set<String> apply(String keyword, String rest, Set<String> entry) {
    Set<String> next = new LinkedHashSet<>();
    switch (keyword) {
      case "depends" -> {
        entry.addAll(symbolsOf(rest));
        return entry;
      }
      case "config", "menuconfig" -> {
        next = needs.computeIfAbsent(rest, symbol -> new LinkedHashSet<>());
        blocks.forEach(next::addAll);
      }
      case "if" -> blocks.push(new LinkedHashSet<>(symbolsOf(rest)));
      case "menu", "choice" -> blocks.push(next);
      case "endif", "endmenu", "endchoice" -> blocks.poll();
      case "source" -> read(rest.replace("\"", "").replace("$(SRCARCH)", "x86"));
      default -> {}
    }
    return next;
  }

  private static List<String> symbolsOf(String expression) {
    // "A || !A" and "A || A=n" only tie a module to A; they do not need it.
    String needed = expression.replaceAll("(\\w+) *\\|\\| *(?:!\\1|\\1 *= *n)\\b", "");
    return POSITIVE_SYMBOL.matcher(needed).results().map(match -> match.group()).toList();
  }
}
