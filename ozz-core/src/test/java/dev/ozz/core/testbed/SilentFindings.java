package dev.ozz.core.testbed;

import dev.ozz.core.report.Finding;
import dev.ozz.core.report.SilentBug;

/** Findings that do not crash, made from one that does. */
public final class SilentFindings {
  private SilentFindings() {}

  public static Finding of(Finding crash, SilentBug.Symptom symptom) {
    return new Finding(
        crash.format(),
        crash.id(),
        symptom.noun(),
        crash.otherTitles(),
        symptom.noun(),
        "",
        crash.verdict(),
        crash.testsToTrigger(),
        crash.replays(),
        crash.reordering(),
        new SilentBug(symptom, 0, "returns 0", null),
        crash.calls(),
        crash.threads(),
        crash.test(),
        crash.diagram(),
        crash.kernel(),
        null,
        null);
  }
}
