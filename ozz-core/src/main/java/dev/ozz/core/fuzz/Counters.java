package dev.ozz.core.fuzz;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What all guests have run. */
final class Counters {
  final AtomicLong programs = new AtomicLong();
  final AtomicLong reorderTests = new AtomicLong();
  final AtomicLong effectiveTests = new AtomicLong();
  final Map<TimeBudget.Work, Long> nanos = new ConcurrentHashMap<>();
}
