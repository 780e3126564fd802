package dev.ozz.core.patch;

import dev.ozz.core.source.ChangedLines;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The functions and statements of a C file, read by the kernel's style: a body has its braces in
 * the first column, and a block is indented.
 */
public final class SourceOutline {
  private static final int TAB = 8;
  private static final Pattern COMMENT_OR_STRING =
      Pattern.compile(
          "(?s)/\\*.*?\\*/|//[^\\n]*+|\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]|\\\\.)'");
  private static final Pattern GOES_ON = Pattern.compile("[=,+|&?*/<>^\\\\-]$");
  private static final Pattern JUMP = Pattern.compile("\\b(?:return|goto|break|continue|BUG)\\b");
  private static final Pattern ALTERNATIVE = Pattern.compile("(?:\\} *)?else\\b");
  private static final Pattern DEFINE = Pattern.compile("# *define\\s+(\\w+)");

  private final List<Statement> statements = new ArrayList<>();
  private final List<String> lines;
  private final NavigableMap<Integer, Integer> bodies;

  /**
   * A statement, the head of a compound one, or a directive.
   *
   * @param indent -1 for a directive, which so ends every block
   * @param body the line on which its function's body opens, or 0 outside of any
   */
  public record Statement(int first, int last, int indent, int body, String text) {
    /** The name of the macro that this defines. */
    Optional<String> macro() {
      Matcher define = DEFINE.matcher(text);
      return define.lookingAt() ? Optional.of(define.group(1)) : Optional.empty();
    }

    public boolean returns() {
      return text.matches("return\\b.*");
    }

    boolean mentions(String word) {
      return Pattern.compile("\\b" + word + "\\b").matcher(text).find();
    }
  }

  public SourceOutline(List<String> source) {
    lines = withoutComments(source);
    bodies = bodiesOf(lines);
    for (int first = 0; first < lines.size(); ) {
      String line = lines.get(first);
      int last = first;
      if (!line.isBlank() && !line.matches("[{}].*")) {
        last = endOf(lines, first);
        String text = String.join(" ", lines.subList(first, last + 1)).strip();
        statements.add(
            new Statement(
                first + 1,
                last + 1,
                text.startsWith("#") ? -1 : indentOf(line),
                bodyAt(first + 1),
                text));
      }
      first = last + 1;
    }
  }

  public List<Statement> statements() {
    return statements;
  }

  /** The statement that holds this line. */
  public Optional<Statement> at(int line) {
    return statements.stream().filter(one -> one.first() <= line && line <= one.last()).findFirst();
  }

  /** The statements of a function that start on this line or above it, the nearest first. */
  public List<Statement> upTo(int line) {
    int body = bodyAt(line);
    List<Statement> found =
        new ArrayList<>(statements.stream().filter(one -> one.first() <= line).toList());
    Collections.reverse(found);
    return found.stream().takeWhile(one -> one.body() == body).toList();
  }

  /** The statement's lines, with spaces in place of comments and literals. */
  public String codeOf(Statement statement) {
    return String.join("\n", lines.subList(statement.first() - 1, statement.last()));
  }

  /** Those that hold one of the lines that the change added. */
  List<Statement> addedBy(ChangedLines change) {
    return statements.stream()
        .filter(one -> IntStream.rangeClosed(one.first(), one.last()).anyMatch(change::contains))
        .toList();
  }

  /**
   * What stands for the code that a change removed: the statement that lost a line, or a new one.
   */
  Optional<Statement> removedBy(ChangedLines change) {
    List<String> code = codeLines(change.removed());
    if (code.isEmpty()) {
      return Optional.empty();
    }
    int line = change.first();
    Optional<Statement> around =
        statements.stream().filter(one -> one.first() < line && line <= one.last()).findFirst();
    String text = String.join(" ", code).strip();
    int indent =
        code.stream()
            .filter(one -> !one.startsWith("#"))
            .mapToInt(SourceOutline::indentOf)
            .findFirst()
            .orElse(TAB);
    return Optional.of(
        around.orElse(new Statement(line, line - 1, Math.max(1, indent), bodyAt(line), text)));
  }

  /** The code of the lines that the change added. */
  String codeAt(ChangedLines change) {
    return lines.stream()
        .skip(change.first() - 1L)
        .limit(change.added())
        .collect(Collectors.joining(" "));
  }

  /** The code in some lines that were cut out of a file, perhaps in the middle of a comment. */
  static String codeOf(List<String> fragment) {
    return String.join(" ", codeLines(fragment));
  }

  private static List<String> codeLines(List<String> fragment) {
    return withoutComments(fragment).stream()
        .filter(line -> !line.strip().matches("|\\*(?:[\\s/].*)?|/\\*.*"))
        .toList();
  }

  /** The later statements of its block. If one of them has run, so has it. */
  List<Statement> after(Statement statement) {
    int least = statement.indent() + (isAlternative(statement) ? 1 : 0);
    return statements.stream()
        .filter(one -> one.first() > statement.last())
        .takeWhile(one -> one.body() == statement.body() && one.indent() >= least)
        .toList();
  }

  /** The earlier statements of its block that always lead to it, the nearest first. */
  List<Statement> before(Statement statement) {
    return upTo(statement.first()).stream()
        .filter(one -> one.last() < statement.first())
        .takeWhile(
            one ->
                !isAlternative(statement)
                    && one.indent() >= statement.indent()
                    && !JUMP.matcher(one.text()).find())
        .toList();
  }

  /** All the statements of its function. */
  public List<Statement> around(Statement statement) {
    return statements.stream().filter(one -> one.body() == statement.body()).toList();
  }

  private int bodyAt(int line) {
    Map.Entry<Integer, Integer> body = bodies.lowerEntry(line);
    return body != null && line <= body.getValue() ? body.getKey() : 0;
  }

  private static boolean isAlternative(Statement statement) {
    return ALTERNATIVE.matcher(statement.text()).lookingAt();
  }

  /** The line that closes each body, by the line that opens it. */
  private static NavigableMap<Integer, Integer> bodiesOf(List<String> lines) {
    NavigableMap<Integer, Integer> bodies = new TreeMap<>();
    int open = 0;
    for (int line = 1; line <= lines.size(); line++) {
      String text = lines.get(line - 1);
      open = text.startsWith("{") ? line : open;
      if (open > 0 && (text.startsWith("}") || (open == line && text.contains("}")))) {
        bodies.put(open, line);
        open = 0;
      }
    }
    return bodies;
  }

  private static int endOf(List<String> lines, int first) {
    boolean directive = lines.get(first).strip().startsWith("#");
    long depth = 0;
    int last = first;
    for (; last + 1 < lines.size(); last++) {
      String line = lines.get(last).strip();
      depth +=
          line.chars().filter(c -> c == '(').count() - line.chars().filter(c -> c == ')').count();
      boolean goesOn =
          directive
              ? line.endsWith("\\")
              : (depth > 0 || GOES_ON.matcher(line).find())
                  && !lines.get(last + 1).matches("[{}].*");
      if (!goesOn) {
        break;
      }
    }
    return last;
  }

  private static int indentOf(String line) {
    int column = 0;
    for (int i = 0; i < line.length() && Character.isWhitespace(line.charAt(i)); i++) {
      column = line.charAt(i) == '\t' ? (column / TAB + 1) * TAB : column + 1;
    }
    return column;
  }

  /** Blanks comments and literals out, and keeps every line and column where it is. */
  private static List<String> withoutComments(List<String> lines) {
    return COMMENT_OR_STRING
        .matcher(String.join("\n", lines))
        .replaceAll(match -> match.group().replaceAll("\\S", " "))
        .lines()
        .toList();
  }
}
