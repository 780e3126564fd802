package dev.ozz.core.base;

import java.util.List;
import java.util.regex.Pattern;

/** The error for a build step that failed. */
public final class BuildFailure {
  private static final Pattern MACHINE_FAULT =
      Pattern.compile("No space left|quota exceeded|[Oo]ut of memory|Killed|: not found");

  private BuildFailure() {}

  /** Blames the input if the user chose it, unless the output shows a fault of the machine. */
  public static OzzException of(
      String what, List<String> output, boolean usersInput, String nextStep) {
    String message = what + ":\n" + String.join("\n", output) + "\n" + nextStep;
    return usersInput && !MACHINE_FAULT.matcher(message).find()
        ? OzzException.badInput(message)
        : OzzException.environment(message);
  }
}
