package dev.ozz.cli.serve;

import dev.ozz.cli.common.Units;
import java.text.NumberFormat;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A line chart over time, laid out in the units of chart.html's plot area.
 *
 * @param columns the strips that show their values under the pointer
 */
record Chart(
    String title,
    String unit,
    List<Line> lines,
    List<Tick> levels,
    List<Tick> times,
    List<Column> columns) {
  private static final double WIDTH = 500;
  private static final double HEIGHT = 130;
  private static final double ROUNDING_NOISE = 1e-6;
  private static final int MAX_LEVELS = 4;
  private static final int MAX_TIMES = 6;
  private static final long DAY = 86_400;
  private static final List<Long> ROUND_SECONDS =
      List.of(1L, 2L, 5L, 10L, 30L, 60L, 120L, 300L, 600L, 1800L, 3600L, 7200L, 21_600L, 43_200L);

  /** At least two values, evenly spaced from the start to the end. */
  record Curve(String name, List<Double> values) {}

  record Line(int index, String name, String points) {}

  record Tick(String at, String label) {}

  record Column(String left, String width, String text) {}

  static Chart of(String title, String unit, long millis, List<Curve> curves) {
    double highest =
        curves.stream().flatMap(curve -> curve.values().stream()).reduce(1.0, Math::max)
            - ROUNDING_NOISE;
    long level = roundStep(highest / MAX_LEVELS);
    long levels = (long) Math.ceil(highest / (double) level);
    double top = (double) level * (double) levels;
    double seconds = millis / 1000.0;
    long time = roundSeconds(seconds / MAX_TIMES);
    NumberFormat compact =
        NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
    compact.setMaximumFractionDigits(1);
    return new Chart(
        title,
        unit,
        IntStream.range(0, curves.size()).mapToObj(i -> line(i, curves.get(i), top)).toList(),
        LongStream.rangeClosed(0, levels)
            .map(i -> i * level)
            .mapToObj(value -> new Tick(y((double) value, top), compact.format(value)))
            .toList(),
        LongStream.rangeClosed(0, millis / 1000 / time)
            .map(i -> i * time)
            .mapToObj(at -> new Tick(units(WIDTH * (double) at / seconds), clock(at)))
            .toList(),
        IntStream.range(1, curves.get(0).values().size())
            .mapToObj(i -> column(i, seconds, curves))
            .toList());
  }

  private static Line line(int index, Curve curve, double top) {
    List<Double> values = curve.values();
    return new Line(
        index,
        curve.name(),
        IntStream.range(0, values.size())
            .mapToObj(i -> units(WIDTH * i / (values.size() - 1)) + "," + y(values.get(i), top))
            .collect(Collectors.joining(" ")));
  }

  private static Column column(int index, double seconds, List<Curve> curves) {
    int steps = curves.get(0).values().size() - 1;
    String values =
        curves.stream()
            .map(one -> String.format(Locale.ROOT, "%,.0f %s", one.values().get(index), one.name()))
            .collect(Collectors.joining(", "));
    return new Column(
        units(WIDTH * (index - 1) / steps),
        units(WIDTH / steps),
        clock(Math.round(seconds * index / steps)) + ": " + values);
  }

  /** The least of 1, 2, 5, 10, 20 and so on that is at least {@code least}. */
  private static long roundStep(double least) {
    double power = Math.pow(10, Math.floor(Math.log10(Math.max(1, least))));
    double ratio = least / power;
    return Math.round(power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10));
  }

  private static long roundSeconds(double least) {
    return ROUND_SECONDS.stream()
        .filter(step -> step >= least)
        .findFirst()
        .orElseGet(() -> DAY * roundStep(least / DAY));
  }

  private static String clock(long seconds) {
    return Units.duration(Duration.ofSeconds(seconds)).replaceFirst("(?<=[hm])00[ms]$", "");
  }

  private static String y(double value, double top) {
    return units(HEIGHT * (1 - value / top));
  }

  private static String units(double value) {
    return String.format(Locale.ROOT, "%.1f", value);
  }
}
