package dev.ozz.cli.report;

import dev.ozz.core.report.Verdict;

/** How a verdict shows in SARIF. */
record SarifRule(String id, String level, String summary, String description) {
  static SarifRule of(Verdict verdict) {
    return switch (verdict) {
      case REORDERING ->
          new SarifRule(
              "missing-barrier",
              "error",
              "Missing memory barrier",
              "Two calls fail only when accesses of one are reordered, as a weakly ordered CPU"
                  + " may do. No in-order schedule that was tried has that effect.");
      case RACE ->
          new SarifRule(
              "race",
              "warning",
              "Race between two calls",
              "Two calls crash the kernel when they are interleaved, with nothing reordered.");
      case SEQUENTIAL ->
          new SarifRule(
              "sequential-crash",
              "warning",
              "Crash without concurrency",
              "A program crashes the kernel when its calls run in order.");
      case FLAKY ->
          new SarifRule(
              "flaky-crash",
              "note",
              "Crash that did not come back reliably",
              "The kernel crashed, but most replays from a clean guest did not.");
    };
  }
}
