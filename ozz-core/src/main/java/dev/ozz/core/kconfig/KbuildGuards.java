package dev.ozz.core.kconfig;

import dev.ozz.core.source.SourceFiles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads from the makefiles which Kconfig symbols a file needs in order to be compiled. Whatever it
 * cannot follow counts as compiled, so it never refuses a file wrongly for being unusual.
 */
public final class KbuildGuards {
  private static final Pattern LIST =
      Pattern.compile("\\s*([\\w-]+?)-(y|m|objs|\\$[({].*[)}])\\s*[+:]?=(.*)");
  private static final Pattern SYMBOL = Pattern.compile("CONFIG_(\\w+)");
  private static final Pattern CONDITION =
      Pattern.compile("\\s*(?:ifdef +CONFIG_(\\w+)|ifeq *\\(\\$\\(CONFIG_(\\w+)\\), *y\\))\\s*");
  private static final int MAX_NESTING = 8;

  /** A mention of an object or folder in the list {@code owner}, such as obj or a module's name. */
  private record Mention(String owner, List<String> symbols) {}

  private final SourceFiles source;
  private final Predicate<String> isOn;
  private final Map<String, Map<String, List<Mention>>> byFolder = new HashMap<>();

  public KbuildGuards(SourceFiles source, Predicate<String> isOn) {
    this.source = source;
    this.isOn = isOn;
  }

  /** The fewest symbols that are off and keep {@code file} out of the build, outermost first. */
  public List<String> missing(String file) {
    return missing(file.replaceFirst("\\.[cS]$", ".o"), 0).stream().distinct().toList();
  }

  /** {@code target} is a file, or a folder ending in a slash. The nearest makefile decides. */
  private List<String> missing(String target, int depth) {
    if (target.isEmpty() || depth > MAX_NESTING) {
      return List.of();
    }
    String folder = target;
    do {
      folder = parent(folder);
      String home = folder;
      Optional<List<String>> fewest =
          mentions(home).getOrDefault(target.substring(home.length()), List.of()).stream()
              .map(mention -> missing(home, target, mention, depth))
              .min(Comparator.comparingInt(List::size));
      if (fewest.isPresent()) {
        return fewest.get();
      }
    } while (!folder.isEmpty());
    return missing(parent(target), depth);
  }

  private List<String> missing(String folder, String target, Mention mention, int depth) {
    String composite = folder + mention.owner() + ".o";
    boolean direct = mention.owner().matches("obj|lib") || composite.equals(target);
    return Stream.concat(
            (direct ? missing(folder, depth) : missing(composite, depth + 1)).stream(),
            mention.symbols().stream().filter(isOn.negate()))
        .toList();
  }

  private static String parent(String path) {
    return path.substring(0, path.lastIndexOf('/', path.length() - 2) + 1);
  }

  private Map<String, List<Mention>> mentions(String folder) {
    return byFolder.computeIfAbsent(folder, this::parse);
  }

  private Map<String, List<Mention>> parse(String folder) {
    List<String> lines =
        source
            .lines(folder + "Kbuild")
            .or(() -> source.lines(folder + "Makefile"))
            .orElse(List.of());
    Map<String, List<Mention>> mentions = new HashMap<>();
    Deque<List<String>> conditions = new ArrayDeque<>();
    for (String full : String.join("\n", lines).replace("\\\n", " ").lines().toList()) {
      String line = full.replaceFirst("#.*", "");
      Matcher list = LIST.matcher(line);
      if (list.matches()) {
        List<String> symbols = new ArrayList<>();
        conditions.forEach(symbols::addAll);
        symbols.addAll(symbolsOf(list.group(2)));
        for (String item : list.group(3).strip().split("\\s+", -1)) {
          mentions
              .computeIfAbsent(item, key -> new ArrayList<>())
              .add(new Mention(list.group(1), symbols));
        }
      } else {
        follow(line, conditions);
      }
    }
    return mentions;
  }

  private static void follow(String line, Deque<List<String>> conditions) {
    String keyword = line.strip().split("\\W", 2)[0];
    if (keyword.equals("else") || keyword.equals("endif")) {
      conditions.poll();
    }
    if (keyword.matches("else|ifn?(def|eq)")) {
      conditions.push(CONDITION.matcher(line).matches() ? symbolsOf(line) : List.of());
    }
  }

  /** Several symbols in one expression may be alternatives, so they count as unknown. */
  private static List<String> symbolsOf(String expression) {
    List<String> symbols = SYMBOL.matcher(expression).results().map(m -> m.group(1)).toList();
    return symbols.size() == 1 && !expression.contains("$(if") ? symbols : List.of();
  }
}
