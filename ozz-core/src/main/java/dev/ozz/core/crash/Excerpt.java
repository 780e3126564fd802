package dev.ozz.core.crash;

import dev.ozz.core.site.Site;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The part of a kernel's report that belongs in a mail: the complaint and its stacks. */
public final class Excerpt {
  private static final int MAX_LINES = 100;
  private static final Pattern NOISE =
      Pattern.compile(
          "\\s*\\? |(?:R[A-D]X|RDI|RSI|RBP|RSP|R\\d\\d|[CF]S|CR\\d|DR\\d|PKRU|Code|Hardware name):"
              + "|RIP: 0033:|PGD |Modules linked in:| ?</?TASK>|={10}");
  private static final Pattern AFTERMATH =
      Pattern.compile(
          "Kernel panic |The buggy address belongs to the physical|Memory state around|---\\[ end ");
  private static final Pattern SYMBOLISED =
      Pattern.compile(
          "(?<![\\w.])([\\w.]++)\\+0x\\w++/0x\\w++(?: \\[[\\w -]++\\])? ([^\\s:]++):([1-9]\\d{0,8})$");

  private Excerpt() {}

  /** Without registers, the unwinder's guesses, memory dumps and the panic that follows. */
  public static String of(String report) {
    String first = report.lines().findFirst().orElse("");
    String rest =
        report
            .lines()
            .skip(1)
            .takeWhile(line -> !AFTERMATH.matcher(line).lookingAt())
            .filter(line -> !NOISE.matcher(line).lookingAt())
            .limit(MAX_LINES - 1)
            .collect(Collectors.joining("\n"));
    return (first + "\n" + rest).stripTrailing();
  }

  /** The line at which a symbolised report first shows {@code function}. */
  public static Optional<Site.Frame> placeOf(String function, String report) {
    return report
        .lines()
        .map(SYMBOLISED::matcher)
        .filter(frame -> frame.find() && Stack.plainName(frame.group(1)).equals(function))
        .map(frame -> new Site.Frame(frame.group(2), function, Integer.parseInt(frame.group(3))))
        .findFirst();
  }
}
