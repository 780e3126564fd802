package dev.ozz.core.journal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** Runs on one clock, which stands still while none of them is running. */
public final class Timeline {
  private final List<Placed> runs = new ArrayList<>();
  private final long millis;

  private record Placed(long start, RunLog log) {
    boolean runsAt(double time) {
      return start <= time && time <= start + log.last().millis();
    }

    /** Linear between samples, and flat outside them. */
    double at(double time, ToLongFunction<Sample> figure) {
      Sample before = log.samples().get(0);
      for (Sample after : log.samples()) {
        if (start + after.millis() >= time) {
          long span = after.millis() - before.millis();
          double share = span <= 0 ? 0 : (time - start - before.millis()) / span;
          long from = figure.applyAsLong(before);
          return from + share * (figure.applyAsLong(after) - from);
        }
        before = after;
      }
      return figure.applyAsLong(before);
    }
  }

  public Timeline(List<RunLog> logs) {
    long idle = 0;
    long end = 0;
    for (RunLog log : logs.stream().sorted(Comparator.comparingLong(RunLog::started)).toList()) {
      idle += Math.max(0, log.started() - end);
      runs.add(new Placed(log.started() - idle, log));
      end = Math.max(end, log.updated());
    }
    millis = end - idle;
  }

  /** How long at least one run was running. */
  public long millis() {
    return millis;
  }

  /** For counts of work, which add up over runs. */
  public double sum(double time, ToLongFunction<Sample> figure) {
    return runs.stream().mapToDouble(run -> run.at(time, figure)).sum();
  }

  /**
   * For sizes of sets, which do not add up, since runs find much the same edges. Empty while none
   * of the {@code wanted} runs is running.
   */
  public OptionalDouble best(double time, Predicate<RunLog> wanted, ToLongFunction<Sample> figure) {
    return runs.stream()
        .filter(run -> wanted.test(run.log()) && run.runsAt(time))
        .mapToDouble(run -> run.at(time, figure))
        .max();
  }
}
