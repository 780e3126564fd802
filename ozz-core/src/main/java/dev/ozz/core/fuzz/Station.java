package dev.ozz.core.fuzz;

import dev.ozz.core.triage.Incident;
import dev.ozz.core.trial.Bench;

/** One guest of a campaign, with its past, and all that it shares with the others. */
record Station(Shared shared, Bench bench, Hindsight past) {
  void report(Incident incident) {
    shared.court().hear(incident, bench, past);
    if (incident.silent() == null) {
      past.forget();
    }
  }

  long tests() {
    return shared.counters().reorderTests.get();
  }
}
