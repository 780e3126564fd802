package dev.ozz.core.journal;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Evenly spaced samples of a run of any length, in bounded space. The latest is always kept. */
final class Series {
  static final int CAPACITY = 256;

  private List<Sample> spaced = new ArrayList<>(List.of(new Sample(0, 0, 0, 0, 0, 0)));
  private Sample latest = spaced.get(0);
  private long spacingMillis = 500;

  void add(Sample sample) {
    latest = sample;
    if (sample.millis() / spacingMillis > lastSpaced().millis() / spacingMillis) {
      spaced.add(sample);
    }
    if (spaced.size() >= CAPACITY) {
      spaced =
          new ArrayList<>(
              IntStream.range(0, CAPACITY / 2).mapToObj(i -> spaced.get(2 * i)).toList());
      spacingMillis *= 2;
    }
  }

  List<Sample> samples() {
    List<Sample> all = new ArrayList<>(spaced);
    if (!latest.equals(lastSpaced())) {
      all.add(latest);
    }
    return all;
  }

  private Sample lastSpaced() {
    return spaced.get(spaced.size() - 1);
  }
}
