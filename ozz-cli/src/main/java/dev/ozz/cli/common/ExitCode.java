package dev.ozz.cli.common;

/** The exit codes of every command. */
public final class ExitCode {
  /** The job ran. */
  public static final int OK = 0;

  /** The answer is no, as each command defines it. */
  public static final int NO = 1;

  public static final int BAD_INPUT = 2;
  public static final int ENVIRONMENT = 3;
  public static final int INTERRUPTED = 130;

  private ExitCode() {}
}
