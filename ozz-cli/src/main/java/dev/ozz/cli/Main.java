package dev.ozz.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.cli.common.Console;
import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.Terminal;
import dev.ozz.cli.common.Units;
import dev.ozz.cli.fuzz.BarriersCommand;
import dev.ozz.cli.fuzz.BenchCommand;
import dev.ozz.cli.fuzz.CasesCommand;
import dev.ozz.cli.fuzz.FixCommand;
import dev.ozz.cli.fuzz.FuzzCommand;
import dev.ozz.cli.fuzz.ReproduceCommand;
import dev.ozz.cli.fuzz.RunCommand;
import dev.ozz.cli.litmus.LitmusCommand;
import dev.ozz.cli.report.ReportCommand;
import dev.ozz.cli.serve.ServeCommand;
import dev.ozz.cli.syz.SyzCommand;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Option;

/** The {@code ozz} command. */
@Command(
    name = "ozz",
    description = "Finds missing memory barriers in Linux.",
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nExit codes: 0 done, 1 the answer is no, 2 bad input, 3 environment, 130 Ctrl-C.",
    subcommands = {
      FuzzCommand.class,
      ReproduceCommand.class,
      FixCommand.class,
      RunCommand.class,
      BarriersCommand.class,
      CasesCommand.class,
      LitmusCommand.class,
      ReportCommand.class,
      ServeCommand.class,
      KernelCommand.class,
      SyzCommand.class,
      BenchCommand.class,
      DoctorCommand.class,
      CacheCommand.class,
      CompletionCommand.class,
    })
public final class Main {
  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  @SuppressWarnings("UnusedVariable") // picocli reads it.
  private boolean version;

  private Main() {}

  public static void main(String[] args) {
    Shutdown shutdown = Shutdown.install();
    int exitCode =
        execute(
            // System.out would swallow a failed write.
            new PrintWriter(new FileOutputStream(FileDescriptor.out), true, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            Terminal.detect(),
            args);
    if (shutdown.finishedUnsignalled()) {
      System.exit(exitCode);
    }
  }

  /** Runs one command line in this process, and returns its exit code. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    return execute(out, err, Terminal.NONE, args);
  }

  private static int execute(PrintWriter out, PrintWriter err, Terminal terminal, String... args) {
    Console console = new Console(out, err, terminal);
    int exitCode = execute(console, err, args);
    if (exitCode <= ExitCode.NO && out.checkError()) {
      console
          .progress()
          .note(
              "ozz: cannot write to standard output, so the result is incomplete. Check that its disk has room, or that its reader reads to the end.");
      return ExitCode.ENVIRONMENT;
    }
    return exitCode;
  }

  private static int execute(Console console, PrintWriter err, String... args) {
    boolean json = List.of(args).contains("--json");
    try {
      return commandLine(console)
          .setErr(err)
          .setExecutionStrategy(
              parsed -> {
                Logging.sendTo(console.progress(), console.verbose());
                return new CommandLine.RunLast().execute(parsed);
              })
          .setParameterExceptionHandler((fault, words) -> Failures.report(fault, console, json))
          .setExecutionExceptionHandler(
              (fault, command, parsed) -> Failures.report(fault, console, json))
          .execute(args);
    } catch (RuntimeException | Error fault) {
      // Left to the JVM, this would exit with 1, which means "the answer is no".
      return Failures.report(fault, console, json);
    } finally {
      console.finish();
    }
  }

  static CommandLine commandLine(Console console) {
    CommandLine line = new CommandLine(new Main()).addMixin(Console.MIXIN, console);
    String version = Main.class.getPackage().getImplementationVersion();
    line.getCommandSpec().version("ozz " + Objects.requireNonNullElse(version, "(unpackaged)"));
    return line.registerConverter(Duration.class, Units::parseDuration)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(28)
        .setColorScheme(Help.defaultColorScheme(console.color() ? Help.Ansi.ON : Help.Ansi.OFF))
        .setOut(console.out());
  }
}
