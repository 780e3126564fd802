package dev.ozz.core.selfcheck;

import dev.ozz.core.model.Event;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A line of the runtime's {@code selfcheck/checks.h}: a primitive, and the profile it must leave.
 */
record Check(String name, String profile) {
  private static final String FENCE = "fence";
  private static final int LONGEST_SHOWN = 120;

  static Check parse(String line) {
    int split = line.indexOf('=');
    return new Check(line.substring(0, split), line.substring(split + 1));
  }

  /** Says what is wrong with the events, of which only barriers and the probe's accesses count. */
  Optional<String> fault(List<Event> events, long probe, long probeBytes) {
    String seen =
        events.stream()
            .filter(
                event ->
                    event.kind() == Event.Kind.BARRIER
                        || event.kind() == Event.Kind.SPIN
                        || Long.compareUnsigned(event.address() - probe, probeBytes) < 0)
            .map(Check::describe)
            // An interrupt adds a fence anywhere.
            .filter(word -> !word.equals(FENCE) || profile.contains(FENCE))
            .map(word -> word + " ")
            .collect(Collectors.joining());
    String expected =
        Arrays.stream(profile.split(" ")).map(Check::regex).collect(Collectors.joining());
    return seen.matches(expected)
        ? Optional.empty()
        : Optional.of("%s shows as [%s], not [%s]".formatted(name, shorten(seen.strip()), profile));
  }

  private static String describe(Event event) {
    if (event.site() == 0) {
      return FENCE;
    }
    String word = event.kind() + ":" + event.order() + (event.has(Event.Flag.HEAD) ? "/head" : "");
    return word.toLowerCase(Locale.ROOT);
  }

  private static String regex(String word) {
    return switch (word) {
      case "..." -> ".*(?<![^ ])";
      case FENCE -> "(fence )+";
      default -> word + "(/head)? ";
    };
  }

  private static String shorten(String events) {
    return events.length() <= LONGEST_SHOWN ? events : events.substring(0, LONGEST_SHOWN) + "...";
  }
}
