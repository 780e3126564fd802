package dev.ozz.core.base;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Makes text from users and guests safe to show and simple to parse. */
public final class Text {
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

  /** Reads a file as editors save it: UTF-8 or what a byte order mark says, any line ending. */
  public static String decode(byte[] bytes) {
    try (Reader text = XmlStreamReader.builder().setByteArray(bytes).setCharset(UTF_8).get()) {
      return IOUtils.toString(text).replace("\r\n", "\n").replace('\r', '\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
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
