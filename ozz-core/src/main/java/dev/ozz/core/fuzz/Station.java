package dev.ozz.core.fuzz;

import dev.ozz.core.oracle.Failure;
import dev.ozz.core.runner.JobRunner;
import dev.ozz.core.triage.ProgramHistory;

/** One guest of a campaign, with its past, and all that it shares with the others. */
record Station(Shared shared, JobRunner runner, ProgramHistory past) {
  void report(Failure failure) {
    shared.court().hear(failure, runner, past);
    if (failure.silent() == null) {
      past.forget();
    }
  }

  long tests() {
    return shared.counters().reorderTests.get();
  }
}
