package dev.ozz.cli.common;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Durations and sizes, as people write them. */
public final class Units {
  private static final String NUMBER = "(\\d{1,9}(?:\\.\\d{1,9})?)\\s*";
  private static final Pattern DURATION_PART = Pattern.compile("\\G" + NUMBER + "(ms|[smhd])\\s*");
  private static final Pattern SIZE = Pattern.compile(NUMBER + "([kmgt])(?:i?b)?");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final Duration LONGEST = Duration.ofDays(3650);
  private static final String PREFIXES = "kmgt";

  private Units() {}

  /** Reads {@code 90s}, {@code 1.5h} or {@code 1h30m}. */
  public static Duration parseDuration(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    Matcher part = DURATION_PART.matcher(lower);
    Duration total = Duration.ZERO;
    int end = 0;
    while (part.find()) {
      total = total.plusMillis(times(part.group(1), MILLIS.getOrDefault(part.group(2), 0L)));
      end = part.end();
    }
    if (end == 0 || end < lower.length()) {
      throw new TypeConversionException(
          "'" + text + "' is not a duration. Write it as 90s, 10m or 2h.");
    }
    if (total.compareTo(LONGEST) > 0) {
      throw new TypeConversionException("'" + text + "' is too long. The limit is 3650d.");
    }
    return total;
  }

  /** Reads {@code 512M} or {@code 1.5GiB}, in powers of 1024. */
  public static long parseSize(String text) {
    Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw new TypeConversionException("'" + text + "' is not a size. Write it as 512M or 2G.");
    }
    return times(size.group(1), 1L << (10 * (PREFIXES.indexOf(size.group(2)) + 1)));
  }

  public static String duration(Duration duration) {
    long seconds = duration.toSeconds();
    if (seconds < 60) {
      return seconds + "s";
    }
    return seconds < 3600
        ? String.format(Locale.ROOT, "%dm%02ds", seconds / 60, seconds % 60)
        : String.format(Locale.ROOT, "%dh%02dm", seconds / 3600, seconds / 60 % 60);
  }

  public static String size(long bytes) {
    double value = bytes / 1024.0;
    int prefix = 0;
    while (value >= 1024 && prefix < PREFIXES.length() - 1) {
      value /= 1024;
      prefix++;
    }
    return String.format(Locale.ROOT, "%.1f%C", value, PREFIXES.charAt(prefix));
  }

  private static long times(String number, long unit) {
    return new BigDecimal(number)
        .multiply(BigDecimal.valueOf(unit))
        .min(BigDecimal.valueOf(Long.MAX_VALUE))
        .longValue();
  }

  /** To a millisecond. */
  public static double seconds(Duration duration) {
    return duration.toMillis() / 1000.0;
  }
}
