package dev.ozz.core.fuzz;

import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Shares exploring out among the ways to make a program, by the new edges that each has given. */
final class Yields {
  /** The past counts for half once a way has been tried for this long. */
  private static final double HALF_LIFE_SECONDS = 8;

  /** One lucky program must not decide everything. */
  private static final int MOST_EDGES_CREDITED = 200;

  /** Every way goes on being measured. */
  private static final double LEAST_SHARE = 0.06;

  /** A way to make a program. */
  enum Way {
    GENERATE,
    EXTEND,
    MUTATE
  }

  private static final class Tally {
    private double edges = 1;
    private double seconds = 0.01;
  }

  private final Map<Way, Tally> tallies = new EnumMap<>(Way.class);

  synchronized void record(Way way, int newEdges, Duration took) {
    Tally tally = tallyOf(way);
    double seconds = took.toNanos() / 1e9;
    double kept = Math.pow(0.5, seconds / HALF_LIFE_SECONDS);
    tally.edges = tally.edges * kept + Math.min(newEdges, MOST_EDGES_CREDITED);
    tally.seconds = tally.seconds * kept + seconds;
  }

  synchronized Way choose(RandomGenerator random) {
    Way[] ways = Way.values();
    double total = Arrays.stream(ways).mapToDouble(this::weight).sum();
    double roll = random.nextDouble();
    for (Way way : ways) {
      roll -= LEAST_SHARE + (1 - ways.length * LEAST_SHARE) * weight(way) / total;
      if (roll < 0) {
        return way;
      }
    }
    return Way.MUTATE;
  }

  /** The cube, so that a clear leader gets nearly all. */
  private double weight(Way way) {
    Tally tally = tallyOf(way);
    return Math.pow((tally.edges + 1) / tally.seconds, 3);
  }

  private Tally tallyOf(Way way) {
    return tallies.computeIfAbsent(way, unused -> new Tally());
  }
}
