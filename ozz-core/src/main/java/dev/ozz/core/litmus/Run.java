package dev.ozz.core.litmus;

import dev.ozz.core.model.Plan;
import dev.ozz.core.vm.TestReport;
import java.util.List;
import java.util.Optional;

/**
 * One execution of a test.
 *
 * @param state empty if the threads deadlocked, since the LKMM counts only runs that end
 */
record Run(List<List<Step>> threads, Optional<List<Value>> state, TestReport report) {
  /** What a load got instead of the newest value, if the request made one miss a store. */
  Optional<Long> effectOf(Plan.Request request) {
    return report.observed().stream()
        .filter(
            seen ->
                seen.thread() == request.thread()
                    && seen.site() == request.site()
                    && seen.occurrence() == request.occurrence())
        .map(TestReport.Reordering::seen)
        .findFirst();
  }
}
