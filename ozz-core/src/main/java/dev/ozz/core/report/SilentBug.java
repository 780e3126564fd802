package dev.ozz.core.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * What goes wrong in a finding that does not crash the kernel.
 *
 * @param call the index in the program of the call that shows it
 * @param outcome what that call does, such as "returns 0" or "never returns"
 * @param inOrder what it does when nothing is reordered; null if that was not recorded
 */
public record SilentBug(
    Symptom symptom,
    int call,
    String outcome,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String inOrder) {
  /** How such a bug shows. */
  public enum Symptom {
    /** Only unusual: no in-order schedule gives it, but it may do no harm. */
    WRONG_RESULT("wrong-result", "wrong result"),
    WRONG_DATA("wrong-data", "wrong data"),
    LOST_WAKE_UP("lost-wake-up", "lost wake-up");

    private final String label;
    private final String noun;

    Symptom(String label, String noun) {
      this.label = label;
      this.noun = noun;
    }

    public String noun() {
      return noun;
    }

    @Override
    public String toString() {
      return label;
    }
  }

  /** Two sentences, on two lines. */
  public String describe(String callName) {
    return "Call %d, %s, %s.\n".formatted(call, callName, outcome)
        + (inOrder == null ? "" : "When nothing is reordered, %s.\n".formatted(inOrder));
  }
}
