package dev.ozz.core.crash;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the functions of a report's first stack, innermost first. */
final class Stack {
  private static final String SYMBOL = "([A-Za-z_][\\w.]*)\\+0x\\p{XDigit}+/0x\\p{XDigit}+";
  private static final Pattern FRAME = Pattern.compile("^\\s*" + SYMBOL);
  private static final Pattern PLACE =
      Pattern.compile("^(?:RIP: 0010:|BUG: KASAN: .* in |WARNING: CPU: .* )" + SYMBOL);
  private static final Pattern END =
      Pattern.compile("^\\s*(?:</TASK>|Allocated by task|Freed by task|---\\[ end |Kernel panic)");
  private static final Pattern SYSCALL_PREFIX =
      Pattern.compile("^(?:__x64_|__ia32_|__se_|__do_(?=sys_))?(?:k?sys_)?");

  private Stack() {}

  static List<String> functions(List<String> report) {
    // Lockdep prints where each lock was taken before it prints the stack of the culprit.
    int backtrace = report.indexOf("stack backtrace:");
    int start = backtrace < report.indexOf("Call Trace:") ? Math.max(0, backtrace) : 0;
    List<String> functions = new ArrayList<>();
    boolean inTrace = false;
    for (String line : report.subList(start, report.size())) {
      if (inTrace && END.matcher(line).lookingAt()) {
        break;
      }
      Matcher place = PLACE.matcher(line);
      Matcher frame = FRAME.matcher(line);
      if (place.lookingAt()) {
        functions.add(plainName(place.group(1)));
      } else if (frame.lookingAt()) {
        functions.add(plainName(frame.group(1)));
        inTrace = true;
      }
    }
    return functions;
  }

  /** Without what the compiler and the system call macros add. */
  static String plainName(String symbol) {
    int suffix = symbol.indexOf('.');
    return SYSCALL_PREFIX
        .matcher(suffix < 0 ? symbol : symbol.substring(0, suffix))
        .replaceFirst("");
  }
}
