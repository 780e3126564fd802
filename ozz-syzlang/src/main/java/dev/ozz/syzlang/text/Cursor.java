package dev.ozz.syzlang.text;

import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.program.DataText;
import java.util.HexFormat;

/** Reads the words, numbers and quotes of one line. Blanks between them do not matter. */
final class Cursor {
  private final String line;
  private final Diagnostics diagnostics;
  private int position;

  Cursor(String line, Diagnostics diagnostics) {
    this.line = line;
    this.diagnostics = diagnostics;
  }

  /** The next character, or a line feed at the end. */
  char peek() {
    while (position < line.length() && " \t".indexOf(line.charAt(position)) >= 0) {
      position++;
    }
    return position < line.length() ? line.charAt(position) : '\n';
  }

  boolean accept(String text) {
    peek();
    boolean found = line.startsWith(text, position);
    position += found ? text.length() : 0;
    return found;
  }

  void expect(String text) {
    if (!accept(text)) {
      throw unexpected("'" + text + "'");
    }
  }

  String word(String wanted) {
    peek();
    int start = position;
    while (position < line.length() && isWordCharacter(line.charAt(position))) {
      position++;
    }
    if (start == position) {
      throw unexpected(wanted);
    }
    return line.substring(start, position);
  }

  private static boolean isWordCharacter(char c) {
    return c < 0x80 && (Character.isLetterOrDigit(c) || c == '_' || c == '$');
  }

  long number() {
    String digits = word("a number");
    try {
      if (digits.startsWith("0x") || digits.startsWith("0X")) {
        return Long.parseUnsignedLong(digits.substring(2), 16);
      }
      return Long.parseUnsignedLong(digits, digits.startsWith("0") ? 8 : 10);
    } catch (NumberFormatException e) {
      throw diagnostics.error(
          SourceText.excerpt(digits) + " is not an unsigned 64-bit number",
          "Write it as 0x1f, 31 or 037");
    }
  }

  /** What lies before the closing double quote. */
  String doubleQuoted() {
    int end = line.indexOf('"', position);
    if (end < 0) {
      throw unclosedQuote();
    }
    String content = line.substring(position, end);
    position = end + 1;
    return content;
  }

  /** The bytes before the closing single quote. */
  String singleQuoted() {
    StringBuilder bytes = new StringBuilder();
    for (char c = quotedCharacter(); c != '\''; c = quotedCharacter()) {
      bytes.append(c == '\\' ? escape() : c);
    }
    return bytes.toString();
  }

  private char escape() {
    char name = quotedCharacter();
    int named = DataText.ESCAPE_NAMES.indexOf(name);
    if (named >= 0) {
      return DataText.ESCAPED.charAt(named);
    }
    if (name == 'x') {
      String digits = "" + quotedCharacter() + quotedCharacter();
      if (digits.chars().allMatch(HexFormat::isHexDigit)) {
        return (char) HexFormat.fromHexDigits(digits);
      }
    }
    throw diagnostics.error("bad escape before column " + (position + 1), "Write \\xHH");
  }

  private char quotedCharacter() {
    if (position >= line.length()) {
      throw unclosedQuote();
    }
    return line.charAt(position++);
  }

  private SyzlangException unclosedQuote() {
    return diagnostics.error("a quote is not closed", "Close it on the same line");
  }

  /** The comment that ends the line, or nothing. */
  String comment() {
    if (peek() != '\n' && !accept("#")) {
      throw unexpected("the end of the line");
    }
    return line.substring(position).strip();
  }

  SyzlangException unexpected(String wanted) {
    String found =
        peek() == '\n'
            ? "the end of the line"
            : "'" + SourceText.excerpt(line.substring(position)) + "'";
    return diagnostics.error(
        "expected " + wanted + " at column " + (position + 1) + ", but found " + found,
        "Write each call on one line, as in r0 = name(0x1, r1)");
  }
}
