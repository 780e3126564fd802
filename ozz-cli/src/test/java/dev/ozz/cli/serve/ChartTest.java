package dev.ozz.cli.serve;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ozz.core.journal.RunLog;
import dev.ozz.core.journal.Sample;
import dev.ozz.core.journal.Timeline;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class ChartTest {
  private static Chart speedOf(long millis, long tests) {
    RunLog.Setup setup = new RunLog.Setup("6.12", "smoke", List.of(), "qemu", "tcg", 1);
    List<Sample> samples =
        List.of(new Sample(0, 0, 0, 0, 0, 0), new Sample(millis, 0, tests, 0, 0, 0));
    return Charts.of(new Timeline(List.of(new RunLog(1, 1, true, setup, samples)))).get(1);
  }

  @Test
  void speedIsPerSecondOnRoundAxes() {
    Chart chart = speedOf(600_000, 900_000);

    assertThat(chart.columns().get(0).text()).startsWith("10s: 1,500 reorder tests, 0 took effect");
    assertThat(chart.levels())
        .extracting(Chart.Tick::label)
        .containsExactly("0", "500", "1K", "1.5K");
    assertThat(chart.times()).extracting(Chart.Tick::label).startsWith("0s", "2m").endsWith("10m");
  }

  @Property(seed = "1", tries = 200)
  void anyRunFitsThePlot(
      @ForAll @LongRange(min = 1, max = 1L << 36) long millis,
      @ForAll @LongRange(max = 1L << 40) long tests) {
    Chart chart = speedOf(millis, tests);

    assertThat(chart.levels()).hasSizeBetween(2, 5);
    assertThat(chart.times()).hasSizeBetween(1, 7);
    for (String point : chart.lines().get(0).points().split(" ", -1)) {
      assertThat(Double.parseDouble(point.substring(point.indexOf(',') + 1)))
          .isBetween(-0.1, 130.0);
    }
  }
}
