package dev.ozz.core.crash;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A console line that ends in {@code function+0x1a/0x50 [module]}.
 *
 * @param lead the text before the function
 * @param module empty for the kernel itself
 */
record CodeAddress(String lead, String function, long offset, long size, String module) {
  private static final Pattern LINE =
      Pattern.compile(
          "(|.*?[\\s:])([A-Za-z_][\\w.]*)\\+0x(\\p{XDigit}{1,8})/0x(\\p{XDigit}{1,8})"
              + "(?: \\[([\\w-]+)(?: \\p{XDigit}+)?\\])?\\s*");

  static Optional<CodeAddress> in(String line) {
    Matcher matcher = LINE.matcher(line);
    return matcher.matches()
        ? Optional.of(
            new CodeAddress(
                matcher.group(1),
                matcher.group(2),
                Long.parseLong(matcher.group(3), 16),
                Long.parseLong(matcher.group(4), 16),
                Objects.toString(matcher.group(5), "")))
        : Optional.empty();
  }

  /** The unwinder found it on the stack, but not on the chain of calls. */
  boolean isGuess() {
    return lead.strip().equals("?");
  }

  /** All but a trap's own address are return addresses, which lie just past their call. */
  long instructionOffset() {
    boolean exact = lead.startsWith("RIP: ") || lead.startsWith("WARNING: ");
    return exact || offset == 0 ? offset : offset - 1;
  }
}
