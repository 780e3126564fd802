package dev.ozz.cli.fuzz;

import picocli.CommandLine.Option;

/** Whether bugs that do not crash the kernel count. */
final class SilentBugsOption {
  @Option(
      names = "--silent-bugs",
      negatable = true,
      defaultValue = "true",
      fallbackValue = "true",
      description = "Report lost wake-ups, wrong data and wrong results too. Default: yes.")
  private boolean wanted;

  boolean wanted() {
    return wanted;
  }
}
