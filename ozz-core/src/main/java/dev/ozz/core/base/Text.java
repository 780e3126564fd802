package dev.ozz.core.base;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Makes text from users and guests safe to show and simple to parse. */
public final class Text {
  private static final char BYTE_ORDER_MARK = 0xfeff;
  private static final int LONGEST_COMPARED = 200;

  private Text() {}

  /** Spells out each character that could steer a terminal, but keeps newlines and tabs. */
  public static String clean(String text) {
    StringBuilder clean = new StringBuilder(text.length());
    text.replace("\r\n", "\n")
        .codePoints()
        .forEach(
            c -> {
              if (c == '\n' || c == '\t' || !steers(c)) {
                clean.appendCodePoint(c);
              } else {
                clean.append(c <= 0xff ? "\\x%02x".formatted(c) : "\\u{%x}".formatted(c));
              }
            });
    return clean.toString();
  }

  /** Like {@link #clean}, on one line. */
  public static String line(String text) {
    return clean(text).replace('\n', ' ').replace('\t', ' ');
  }

  /** Reads a file as editors save it: UTF-8 or UTF-16, any byte order mark, any line ending. */
  public static String decode(byte[] bytes) {
    int start = bytes.length < 2 ? 0 : (bytes[0] & 0xff) << 8 | (bytes[1] & 0xff);
    String text = new String(bytes, start == 0xfeff || start == 0xfffe ? UTF_16 : UTF_8);
    if (!text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK) {
      text = text.substring(1);
    }
    return text.replace("\r\n", "\n").replace('\r', '\n');
  }

  /** The {@code count} candidates that are spelt most like {@code wanted}, best first. */
  public static List<String> nearest(String wanted, Collection<String> candidates, int count) {
    String start = wanted.substring(0, Math.min(wanted.length(), LONGEST_COMPARED));
    return candidates.stream()
        .distinct()
        .map(name -> Map.entry(name, LevenshteinDistance.getDefaultInstance().apply(start, name)))
        .sorted(
            Map.Entry.<String, Integer>comparingByValue()
                .thenComparing(Map.Entry::getKey, Comparator.naturalOrder()))
        .limit(count)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static boolean steers(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      default -> false;
    };
  }
}
