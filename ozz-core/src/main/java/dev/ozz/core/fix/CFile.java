package dev.ozz.core.fix;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.core.patch.SourceOutline;
import dev.ozz.core.patch.SourceOutline.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** A C file, and the edits that put code at one of its statements without changing its flow. */
final class CFile {
  private static final int COLUMNS = 80;
  private static final int TAB = 8;
  private static final Pattern LINE = Pattern.compile("[^\n]*\n|[^\n]+");
  private static final Pattern DECLARATION =
      Pattern.compile("(?!return|goto|else)(?:\\w+[\\s*]+)+\\w+\\s*[=;,\\[].*");
  private static final Pattern ENDS_ITS_PATH =
      Pattern.compile("(?:return|goto|break|continue)\\b.*");
  private static final Pattern CONTROL =
      Pattern.compile("(?:\\}|(?:if|else|for|while|do|switch|case|default)\\b|\\w+:).*");

  private static final Pattern HAS_NO_ACCESS =
      Pattern.compile("\\}|\\w+:|(?:return(?: -?(?:[0-9A-Z_]+|true|false))?|goto \\w+|break);");

  /** Code before one of these would be on another path, or would run only once for a loop. */
  private static final Pattern HAS_NO_BEFORE =
      Pattern.compile("(?:\\}|(?:else|for|while|case|default|\\w*for_each\\w*)\\b).*");

  private final List<String> withEndings;
  private final List<String> lines;
  private final SourceOutline outline;

  /** One character stands for each byte, so that no encoding matters. */
  CFile(byte[] content) {
    withEndings =
        LINE.matcher(new String(content, ISO_8859_1)).results().map(MatchResult::group).toList();
    lines =
        withEndings.stream()
            .map(line -> line.replaceFirst("\r?\n\\z", "").replace('\r', ' '))
            .toList();
    outline = new SourceOutline(lines);
  }

  /** The statement at this line, if it is in a function and no macro's definition. */
  private Optional<Statement> at(int line) {
    return outline.at(line).filter(one -> one.body() > 0 && one.indent() > 0);
  }

  /**
   * The statement of an access. If the compiler has merged those of several branches, their line is
   * that at which the branches meet, and this is the last branch's.
   */
  Optional<Statement> accessAt(int line) {
    return outline.upTo(line).stream()
        .filter(one -> !HAS_NO_ACCESS.matcher(one.text()).matches())
        .findFirst()
        .flatMap(one -> at(one.first()));
  }

  List<Statement> functionOf(Statement statement) {
    return outline.around(statement);
  }

  /** Its lines as they are. */
  String textOf(Statement statement) {
    return String.join("\n", lines.subList(statement.first() - 1, statement.last()));
  }

  /** The same, column for column, without comments and literals. */
  String codeOf(Statement statement) {
    return outline.codeOf(statement);
  }

  /** Whether it just runs, and the next statement after it. */
  static boolean isSimple(Statement statement) {
    return statement.text().endsWith(";")
        && !CONTROL.matcher(statement.text()).matches()
        && !ENDS_ITS_PATH.matcher(statement.text()).matches();
  }

  /** {@code text} in place of the statement's lines, with a comment above. */
  Edit replace(Statement statement, String text, String comment) {
    List<String> replacement = new ArrayList<>(commentAt(statement, comment));
    replacement.addAll(text.lines().toList());
    return new Edit(statement.first(), lengthOf(statement), replacement);
  }

  Optional<Edit> insertBefore(Statement statement, String code, String comment) {
    return HAS_NO_BEFORE.matcher(statement.text()).matches()
        ? Optional.empty()
        : insert(statement, commented(statement, code, comment), List.of());
  }

  Optional<Edit> insertAfter(Statement statement, String code, String comment) {
    boolean amongDeclarations =
        isDeclaration(statement)
            && neighbour(statement, 1).filter(CFile::isDeclaration).isPresent();
    return isSimple(statement) && !amongDeclarations
        ? insert(statement, List.of(), commented(statement, code, comment))
        : Optional.empty();
  }

  /** Its content with these edits, which must not overlap. */
  byte[] with(List<Edit> edits) {
    List<String> changed = new ArrayList<>(withEndings);
    for (Edit edit :
        edits.stream()
            .sorted(Comparator.comparingInt(Edit::first).thenComparingInt(Edit::removed).reversed())
            .toList()) {
      String ending = withEndings.get(edit.first() - 1).endsWith("\r\n") ? "\r\n" : "\n";
      List<String> old = changed.subList(edit.first() - 1, edit.first() - 1 + edit.removed());
      old.clear();
      edit.lines().forEach(line -> old.add(line + ending));
    }
    return String.join("", changed).getBytes(ISO_8859_1);
  }

  private Optional<Edit> insert(Statement statement, List<String> before, List<String> after) {
    List<String> body = new ArrayList<>(before);
    body.addAll(textOf(statement).lines().toList());
    if (isDeclaration(statement) && !after.isEmpty()) {
      body.add("");
    }
    body.addAll(after);
    Optional<Statement> head =
        neighbour(statement, -1)
            .filter(one -> one.indent() >= 0 && !one.text().matches(".*[;{}:]"));
    if (head.isEmpty()) {
      return Optional.of(new Edit(statement.first(), lengthOf(statement), body));
    }
    return statement.text().endsWith(";")
            && neighbour(head.get(), -1)
                .filter(one -> !one.text().matches(".*[;{}:]") && one.indent() >= 0)
                .isEmpty()
        ? Optional.of(withBraces(head.get(), statement, body))
        : Optional.empty();
  }

  /** The statement is the whole body of {@code head}, which has no braces. */
  private Edit withBraces(Statement head, Statement statement, List<String> body) {
    int end = codeOf(head).stripTrailing().length();
    List<String> all =
        new ArrayList<>(
            new StringBuilder(textOf(head)).insert(end, " {").toString().lines().toList());
    all.addAll(lines.subList(head.last(), statement.first() - 1));
    all.addAll(body);
    Optional<Statement> alternative =
        neighbour(statement, 1)
            .filter(one -> one.first() == statement.last() + 1 && one.text().matches("else\\b.*"));
    all.add(
        indentOf(head)
            + "}"
            + alternative.map(one -> " " + lines.get(one.first() - 1).strip()).orElse(""));
    return new Edit(
        head.first(),
        alternative.map(Statement::first).orElse(statement.last()) - head.first() + 1,
        all);
  }

  private Optional<Statement> neighbour(Statement statement, int step) {
    List<Statement> all = functionOf(statement);
    int index = all.indexOf(statement) + step;
    return index >= 0 && index < all.size() ? Optional.of(all.get(index)) : Optional.empty();
  }

  private List<String> commented(Statement statement, String code, String comment) {
    List<String> added = new ArrayList<>(commentAt(statement, comment));
    added.add(indentOf(statement) + code + ";");
    return added;
  }

  private List<String> commentAt(Statement statement, String comment) {
    String indent = indentOf(statement);
    int room = Math.max(COLUMNS / 2, COLUMNS - indent.replace("\t", " ".repeat(TAB)).length());
    if (("/* " + comment + " */").length() <= room) {
      return List.of(indent + "/* " + comment + " */");
    }
    String sentences =
        Stream.of(comment.split("(?<=\\.) "))
            .map(one -> WordUtils.wrap(one, room - " * ".length(), "\n * ", false))
            .collect(Collectors.joining("\n * ", "/*\n * ", "\n */"));
    return sentences.lines().map(line -> indent + line).toList();
  }

  private String indentOf(Statement statement) {
    String line = lines.get(statement.first() - 1);
    return line.substring(0, line.length() - line.stripLeading().length());
  }

  private static int lengthOf(Statement statement) {
    return statement.last() - statement.first() + 1;
  }

  private static boolean isDeclaration(Statement statement) {
    return DECLARATION.matcher(statement.text()).matches();
  }
}
