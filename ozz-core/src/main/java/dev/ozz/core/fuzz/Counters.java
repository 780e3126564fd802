package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.vm.TestReport;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What all guests have run. */
final class Counters {
  final AtomicLong programs = new AtomicLong();
  final AtomicLong reorderTests = new AtomicLong();
  final AtomicLong effectiveTests = new AtomicLong();
  final Map<TimeBudget.Work, Long> nanos = new ConcurrentHashMap<>();

  /** Hashes of the (reordered site, passed site, observing site) triples that took effect. */
  private final LongSet distinct = new LongOpenHashSet();

  synchronized void countTest(Hint hint, TestReport report) {
    reorderTests.incrementAndGet();
    if (report.effective()) {
      effectiveTests.incrementAndGet();
      report.observed().forEach(one -> distinct.add(hint.tripleOf(one.site(), one.otherSite())));
    }
  }

  synchronized int distinctReorderings() {
    return distinct.size();
  }
}
