package dev.ozz.core.fuzz;

import dev.ozz.syzlang.program.Program;
import dev.ozz.syzlang.type.Syscall;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/**
 * Shares exploring out by what it has given of late: among the ways to make a program, and among
 * the calls. Only edges that a rerun confirmed count, or noise would draw all the attention.
 */
final class CoverageGains {
  /** The past counts for half once a way has been tried for this long. */
  private static final double HALF_LIFE_SECONDS = 15;

  /** The same for a call, in programs that held it. */
  private static final double HALF_LIFE_USES = 200;

  /** A call starts as if it had given one discovery in this many uses. */
  private static final double ASSUMED_USES = 4;

  private static final Duration TIME_OF_A_USE = Duration.ofMillis(5);

  /** Every way goes on being measured. */
  private static final double LEAST_SHARE = 0.06;

  /** A way to make a program. */
  enum Way {
    GENERATE,
    EXTEND,
    MUTATE
  }

  private static final class Tally {
    private double gain;
    private double cost;

    void charge(double more, double halfLife) {
      double kept = Math.pow(0.5, more / halfLife);
      gain *= kept;
      cost = cost * kept + more;
    }
  }

  private final Map<Way, Tally> tallies = new EnumMap<>(Way.class);
  private final Map<Syscall, Tally> calls = new HashMap<>();

  synchronized void tried(Way way, Duration took, int edges) {
    tallyOf(way).charge(took.toNanos() / 1e9, HALF_LIFE_SECONDS);
    tallyOf(way).gain += edges;
  }

  synchronized void ran(Program program) {
    program.calls().forEach(call -> tallyOf(call.syscall()).charge(1, HALF_LIFE_USES));
  }

  /** A few calls take a thousand times as long as the rest, and would fill the campaign. */
  synchronized void took(Syscall call, Duration time) {
    tallyOf(call).cost += (double) time.toNanos() / TIME_OF_A_USE.toNanos();
  }

  /** A call's first run gives hundreds of edges, and says little about its second. */
  synchronized void found(Syscall call, int edges) {
    tallyOf(call).gain += Math.log1p(edges);
  }

  /** How much each call deserves to be generated now. */
  synchronized ToDoubleFunction<Syscall> callWeights() {
    Map<Syscall, Double> weights = new HashMap<>();
    calls.forEach(
        (call, tally) -> weights.put(call, (tally.gain + 1) / (tally.cost + ASSUMED_USES)));
    return call -> weights.getOrDefault(call, 1.0);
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
    return Math.pow((tally.gain + 1) / (tally.cost + 0.01), 3);
  }

  private Tally tallyOf(Way way) {
    return tallies.computeIfAbsent(way, unused -> new Tally());
  }

  private Tally tallyOf(Syscall call) {
    return calls.computeIfAbsent(call, unused -> new Tally());
  }
}
