package dev.ozz.cli;

import dev.ozz.cli.common.Console;
import dev.ozz.cli.common.ExitCode;
import dev.ozz.core.base.OzzException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever ended a command into a message and an exit code. */
final class Failures {
  private record Failure(int exitCode, String message) {}

  private static final Failure INTERRUPTED = new Failure(ExitCode.INTERRUPTED, "interrupted");

  private Failures() {}

  static int report(Throwable thrown, Console console, boolean json) {
    // Ctrl-C also reaches the children, and their deaths are not faults.
    Failure failure = Thread.currentThread().isInterrupted() ? INTERRUPTED : describe(thrown);
    console.progress().note("ozz: " + failure.message());
    if (console.verbose()) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      console.progress().note(trace.toString().stripTrailing());
    }
    if (json && !console.printed()) {
      console.printJson(
          new TreeMap<>(Map.of("error", failure.message(), "exit_code", failure.exitCode())));
    }
    return failure.exitCode();
  }

  private static Failure describe(Throwable thrown) {
    if (thrown instanceof ParameterException usage) {
      return new Failure(ExitCode.BAD_INPUT, usage(usage));
    }
    // A full disk is never the input's fault, whatever the step that met it took it for.
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException io && isDiskFull(io)) {
        return new Failure(
            ExitCode.ENVIRONMENT,
            "the disk is full: %s%s. All that was saved is intact. Free some space (`ozz cache prune` may help), and run the same command again."
                .formatted(context(thrown, io), io.getMessage()));
      }
    }
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof OzzException fault) {
        return new Failure(exitCode(fault.kind()), String.valueOf(fault.getMessage()));
      }
      if (cause instanceof InterruptedException || cause instanceof ClosedByInterruptException) {
        return INTERRUPTED;
      }
      if (cause instanceof IOException io) {
        return new Failure(ExitCode.ENVIRONMENT, context(thrown, io) + fileFault(io));
      }
      if (cause instanceof OutOfMemoryError) {
        return new Failure(
            ExitCode.ENVIRONMENT, "out of memory. Give Java more, as in OZZ_JAVA_OPTS=-Xmx8g.");
      }
    }
    return new Failure(
        ExitCode.ENVIRONMENT,
        "internal error: " + thrown + ". This is a bug in ozz; --verbose shows where it is.");
  }

  private static int exitCode(OzzException.Kind kind) {
    return switch (kind) {
      case BAD_INPUT -> ExitCode.BAD_INPUT;
      case ENVIRONMENT -> ExitCode.ENVIRONMENT;
      case INTERRUPTED -> ExitCode.INTERRUPTED;
    };
  }

  private static String usage(ParameterException fault) {
    List<String> similar =
        fault instanceof UnmatchedArgumentException unknown ? unknown.getSuggestions() : List.of();
    return fault.getMessage()
        + (similar.isEmpty() ? "" : "\nDid you mean " + String.join(" or ", similar) + "?")
        + "\nSee `"
        + fault.getCommandLine().getCommandSpec().qualifiedName()
        + " --help`.";
  }

  private static String context(Throwable thrown, IOException cause) {
    return thrown instanceof UncheckedIOException && !cause.toString().equals(thrown.getMessage())
        ? thrown.getMessage() + ": "
        : "";
  }

  private static String fileFault(IOException fault) {
    String message = String.valueOf(fault.getMessage());
    if (fault instanceof AccessDeniedException) {
      return message + ": permission denied. Check its owner and mode.";
    }
    if (fault instanceof NoSuchFileException) {
      return message + ": no such file or folder. Check the path.";
    }
    return message + ". Check the path and its file system, and run again.";
  }

  private static boolean isDiskFull(IOException fault) {
    String message = String.valueOf(fault.getMessage());
    return message.contains("No space left") || message.contains("quota exceeded");
  }
}
