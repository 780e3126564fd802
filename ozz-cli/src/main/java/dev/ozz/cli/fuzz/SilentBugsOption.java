package dev.ozz.cli.fuzz;

import picocli.CommandLine.Option;

/** Whether bugs that do not crash the kernel count. */
final class SilentBugsOption {
  @Option(
      names = "--silent-bugs",
      description = "Also report a result or a lost wake-up that no in-order schedule gives.")
  private boolean wanted;

  boolean wanted() {
    return wanted;
  }
}
