package dev.ozz.core.journal;

import dev.ozz.core.model.Event;
import dev.ozz.core.vm.TestReport;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;

/** The sites that a campaign has seen run, and those that it has really reordered. */
public final class SiteMarks {
  private final LongSet reached = new LongOpenHashSet();
  private final LongSet reordered = new LongOpenHashSet();

  public synchronized void add(List<Event> profile) {
    for (Event event : profile) {
      reached.add(event.site());
    }
  }

  public synchronized void add(TestReport report) {
    for (TestReport.Reordering one : report.observed()) {
      reordered.add(one.site());
      reached.add(one.site());
      reached.add(one.otherSite());
    }
  }

  public synchronized LongSet reached() {
    return new LongOpenHashSet(reached);
  }

  /** The stores that were delayed and the loads that read an old value, with effect. */
  public synchronized LongSet reordered() {
    return new LongOpenHashSet(reordered);
  }

  /** Grows whenever either set does. */
  synchronized int size() {
    return reached.size() + reordered.size();
  }
}
