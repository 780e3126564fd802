package dev.ozz.core.crash;

/**
 * A kernel's report, read from its console.
 *
 * @param title as syzkaller would give it
 * @param signature equal for the faces of one bug, such as a bad read and a fault in one function
 * @param function the first function on the stack that is not a helper; empty if there is none
 * @param report the console from the report's first line on, without time stamps
 */
public record Crash(String title, String signature, String function, String report) {
  public boolean isSameAs(Crash other) {
    return signature.equals(other.signature);
  }
}
