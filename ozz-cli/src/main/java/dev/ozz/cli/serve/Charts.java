package dev.ozz.cli.serve;

import dev.ozz.core.journal.Sample;
import dev.ozz.core.journal.Timeline;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** What the overview plots. */
final class Charts {
  private static final int MAX_STEPS = 60;

  /** Over shorter spans, a rate shows only which batch happened to end there. */
  private static final int MIN_STEP_MILLIS = 2_000;

  private final Timeline timeline;
  private final int steps;

  private Charts(Timeline timeline) {
    this.timeline = timeline;
    this.steps = (int) Math.max(1, Math.min(MAX_STEPS, timeline.millis() / MIN_STEP_MILLIS));
  }

  static List<Chart> of(Timeline timeline) {
    Charts charts = new Charts(timeline);
    return List.of(
        Chart.of("Coverage", "KCOV edges", timeline.millis(), List.of(charts.edges())),
        Chart.of(
            "Speed",
            "per second",
            timeline.millis(),
            List.of(
                charts.rate("reorder tests", Sample::reorderTests),
                charts.rate("took effect", Sample::effectiveTests),
                charts.rate("programs", Sample::programs))));
  }

  private Chart.Curve edges() {
    return new Chart.Curve(
        "edges",
        IntStream.rangeClosed(0, steps)
            .mapToObj(step -> timeline.best(time(step), Sample::edges))
            .toList());
  }

  /** Each point is the mean over the step before it; the first repeats the second. */
  private Chart.Curve rate(String name, ToLongFunction<Sample> count) {
    return new Chart.Curve(
        name,
        IntStream.rangeClosed(0, steps)
            .map(step -> Math.max(1, step))
            .mapToObj(step -> timeline.sum(time(step), count) - timeline.sum(time(step - 1), count))
            .map(done -> done * 1000 / time(1))
            .toList());
  }

  private double time(int step) {
    return (double) timeline.millis() * step / steps;
  }
}
