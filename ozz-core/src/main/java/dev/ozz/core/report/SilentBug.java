package dev.ozz.core.report;

/**
 * What goes wrong in a finding that does not crash the kernel.
 *
 * @param call the index in the program of the call that shows it
 * @param outcome what that call does, such as "returns 0" or "never returns"
 */
public record SilentBug(Symptom symptom, int call, String outcome) {
  /** How such a bug shows. */
  public enum Symptom {
    WRONG_RESULT("wrong-result"),
    LOST_WAKE_UP("lost-wake-up");

    private final String label;

    Symptom(String label) {
      this.label = label;
    }

    @Override
    public String toString() {
      return label;
    }
  }
}
