package dev.ozz.core.crash;

import dev.ozz.core.base.Text;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of a guest's console, without its prefix.
 *
 * @param caller its {@code [T12]} or {@code [C1]} tag, or empty
 */
record ConsoleLine(String caller, String text) {
  private static final int MAX_LENGTH = 1024;
  private static final Pattern PREFIX =
      Pattern.compile("^(?:<\\d+>)?(?:\\[ *\\d+\\.\\d+\\])?(?:\\[ *([TC]\\d+)\\])?(?:(?<=\\]) )?");

  /** A program can print anything, so whatever could steer a terminal is escaped. */
  static String harmless(String console) {
    return Text.clean(console.replace("\r", ""));
  }

  static List<ConsoleLine> split(String console) {
    return harmless(console).lines().map(ConsoleLine::of).toList();
  }

  private static ConsoleLine of(String whole) {
    String line = whole.substring(0, Math.min(whole.length(), MAX_LENGTH));
    Matcher prefix = PREFIX.matcher(line);
    if (!prefix.lookingAt()) {
      return new ConsoleLine("", line);
    }
    return new ConsoleLine(Objects.toString(prefix.group(1), ""), line.substring(prefix.end()));
  }
}
