package dev.ozz.core.fuzz;

/**
 * How long a job usually takes on one guest. A few take a hundred times as long, and would fill a
 * campaign if each got the same attention.
 */
final class TypicalTime {
  /** Up to this many times the usual time is only the host's noise. */
  private static final double TOLERANCE = 1.5;

  private double sumOfLogs;
  private long count;

  /** Notes a job, and returns how many ordinary ones could have run in its time: at least 1. */
  double costOf(long nanos) {
    sumOfLogs += Math.log1p((double) nanos);
    count++;
    return Math.max(1, nanos / (TOLERANCE * Math.exp(sumOfLogs / count)));
  }
}
