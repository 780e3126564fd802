package dev.ozz.core.fix;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites the access in a statement as a release or an acquire. */
final class Accesses {
  private static final String CHAIN = "\\w+(?:(?:->|\\.)\\w+|\\[[^\\[\\]()]*\\])*";
  private static final Pattern MARKED_STORE =
      Pattern.compile(
          "(?s)(\\s*)(WRITE_ONCE|RCU_INIT_POINTER|atomic(?:64|_long)?_set)\\(([^,]+),\\s*(.*)\\);\\s*");
  private static final Pattern PLAIN_STORE =
      Pattern.compile(
          "(?s)(\\s*)(\\*?" + CHAIN + ")\\s*(?:([-+|&]?)=(?!=)\\s*(.*?)|(\\+\\+|--))\\s*;\\s*");

  /**
   * A release evaluates its value after its barrier, so the value may have no effect of its own.
   */
  private static final Pattern HAS_EFFECT = Pattern.compile("\\w\\s*\\(|\\+\\+|--|[^=!<>]=[^=]");

  private static final Pattern MARKED_LOAD =
      Pattern.compile(
          "\\b(READ_ONCE|atomic(?:64|_long)?_read|test_bit)\\(((?:[^()]|\\([^()]*\\))*)\\)");
  private static final Pattern PLAIN_LOAD =
      Pattern.compile(
          "(?<![\\w.>]|(?<!&)&)(?>" + CHAIN + ")(?!\\s*(?:\\(|[-+|&]?=(?!=)|\\+\\+|--))");
  private static final Pattern LAST_NAME = Pattern.compile("(\\w+)(?:\\[[^\\]]*\\])*\\W*$");

  /** A statement's new text, and the primitive that it now has. */
  record Rewritten(String primitive, String text) {}

  private Accesses() {}

  /** {@code code} is {@code text} with its comments and literals blanked. */
  static Optional<Rewritten> release(String text, String code) {
    Matcher marked = MARKED_STORE.matcher(code);
    Matcher plain = PLAIN_STORE.matcher(code);
    String rest = text.substring(code.lastIndexOf(';') + 1);
    if (marked.matches() && !HAS_EFFECT.matcher(marked.group(4)).find()) {
      String place = part(text, marked, 3);
      String primitive =
          switch (marked.group(2)) {
            case "WRITE_ONCE" -> "smp_store_release";
            case "RCU_INIT_POINTER" -> "rcu_assign_pointer";
            default -> marked.group(2) + "_release";
          };
      return Optional.of(
          store(
              marked.group(1),
              primitive,
              marked.group(2).equals("WRITE_ONCE") ? addressOf(place) : place,
              part(text, marked, 4),
              rest));
    }
    if (!plain.matches() || (plain.group(4) != null && HAS_EFFECT.matcher(plain.group(4)).find())) {
      return Optional.empty();
    }
    String place = plain.group(2);
    String value;
    if (plain.group(5) != null) {
      value = "%s %c 1".formatted(place, plain.group(5).charAt(0));
    } else {
      value =
          text.substring(plain.end(3) + 1, code.lastIndexOf(';'))
              .strip()
              .replaceAll("\\s*\n\\s*", " ");
      value =
          plain.group(3).isEmpty()
              ? value
              : "%s %s %s"
                  .formatted(
                      place, plain.group(3), value.matches("\\w+") ? value : "(" + value + ")");
    }
    return Optional.of(store(plain.group(1), "smp_store_release", addressOf(place), value, rest));
  }

  /**
   * The loads that may be the one, the likeliest first.
   *
   * @param stored the statement in which the other thread stores what is loaded here
   */
  static List<Rewritten> acquires(String text, String code, String stored) {
    List<MatchResult> marked = MARKED_LOAD.matcher(code).results().toList();
    List<MatchResult> named =
        marked.stream().filter(load -> isStoredBy(load.group(2), stored)).toList();
    List<Rewritten> all = new ArrayList<>();
    for (MatchResult load : named.isEmpty() && marked.size() == 1 ? marked : named) {
      boolean once = load.group(1).equals("READ_ONCE");
      String argument = text.substring(load.start(2), load.end(2));
      all.add(
          load(
              text,
              load,
              once ? "smp_load_acquire" : load.group(1) + "_acquire",
              once ? addressOf(argument) : argument));
    }
    PLAIN_LOAD
        .matcher(code)
        .results()
        .filter(
            load -> load.group().matches(".*(?:->|[.\\[]).*") && isStoredBy(load.group(), stored))
        .filter(
            load ->
                marked.stream()
                    .noneMatch(one -> one.start() <= load.start() && load.start() < one.end()))
        .forEach(load -> all.add(load(text, load, "smp_load_acquire", addressOf(load.group()))));
    return all;
  }

  private static boolean isStoredBy(String place, String statement) {
    Matcher name = LAST_NAME.matcher(place);
    return name.find() && Pattern.compile("\\b" + name.group(1) + "\\b").matcher(statement).find();
  }

  private static Rewritten store(
      String indent, String primitive, String place, String value, String rest) {
    return new Rewritten(
        primitive + "()", "%s%s(%s, %s);%s".formatted(indent, primitive, place, value, rest));
  }

  private static Rewritten load(String text, MatchResult old, String primitive, String argument) {
    return new Rewritten(
        primitive + "()",
        text.substring(0, old.start())
            + primitive
            + "("
            + argument
            + ")"
            + text.substring(old.end()));
  }

  private static String part(String text, Matcher match, int group) {
    return text.substring(match.start(group), match.end(group))
        .strip()
        .replaceAll("\\s*\n\\s*", " ");
  }

  private static String addressOf(String place) {
    return place.startsWith("*") ? place.substring(1) : "&" + place;
  }
}
