package dev.ozz.cli.serve;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ozz.core.journal.Sample;
import dev.ozz.core.journal.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The figures that the overview plots. charts.js draws them. */
final class Charts {
  private static final int MAX_STEPS = 40;

  /** Over shorter spans, a rate shows only which batch happened to end there. */
  private static final int MIN_STEP_MILLIS = 2_000;

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Timeline timeline;
  private final int steps;

  /** {@code plot} is a {@link Plot} as JSON. */
  record Chart(String id, String title, String unit, String plot) {}

  record Plot(List<Double> seconds, List<Curve> curves) {}

  /** Curves with the same {@code axis} share a scale. A null is a gap. */
  record Curve(String name, String axis, List<@Nullable Double> values) {}

  private Charts(Timeline timeline) {
    this.timeline = timeline;
    this.steps = (int) Math.max(1, Math.min(MAX_STEPS, timeline.millis() / MIN_STEP_MILLIS));
  }

  static List<Chart> of(Timeline timeline, KernelNames kernels) {
    Charts charts = new Charts(timeline);
    return List.of(
        new Chart(
            "coverage",
            "Coverage",
            "KCOV edges",
            charts.plot(kernels.all().stream().map(name -> charts.edges(name, kernels)).toList())),
        new Chart(
            "speed",
            "Speed",
            "per second",
            charts.plot(
                List.of(
                    charts.rate("reorder tests", "tests", Sample::reorderTests),
                    charts.rate("took effect", "tests", Sample::effectiveTests),
                    charts.rate("programs", "programs", Sample::programs)))));
  }

  private String plot(List<Curve> curves) {
    List<Double> seconds =
        IntStream.rangeClosed(0, steps).mapToObj(step -> time(step) / 1000).toList();
    return JSON.valueToTree(new Plot(seconds, curves)).toString();
  }

  private Curve edges(String kernel, KernelNames kernels) {
    List<@Nullable Double> values = new ArrayList<>();
    for (int step = 0; step <= steps; step++) {
      OptionalDouble edges =
          timeline.best(time(step), run -> kernels.of(run).equals(kernel), Sample::edges);
      values.add(edges.isPresent() ? Math.rint(edges.getAsDouble()) : null);
    }
    return new Curve(kernel, "edges", values);
  }

  /** Each point is the mean over the step before it; the first repeats the second. */
  private Curve rate(String name, String axis, ToLongFunction<Sample> count) {
    List<@Nullable Double> values = new ArrayList<>();
    for (int step = 0; step <= steps; step++) {
      int end = Math.max(1, step);
      values.add(
          (timeline.sum(time(end), count) - timeline.sum(time(end - 1), count)) * 1000 / time(1));
    }
    return new Curve(name, axis, values);
  }

  private double time(int step) {
    return (double) timeline.millis() * step / steps;
  }
}
