package dev.ozz.cli.common;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.ozz.core.base.Progress;
import java.io.FilterWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.SplittableRandom;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The streams of one run of ozz, and the options that every command takes. */
public final class Console {
  /** The name under which the main command mixes this in. */
  public static final String MIXIN = "console";

  @Option(
      names = "--json",
      scope = ScopeType.INHERIT,
      description = "Print the result as one JSON object.")
  private boolean json;

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      description = "Log each step, and show stack traces.")
  private boolean verbose;

  @Option(
      names = "--seed",
      paramLabel = "N",
      scope = ScopeType.INHERIT,
      description = "Fix the random choices.")
  private long seed = new SplittableRandom().nextInt(Integer.MAX_VALUE);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  @SuppressWarnings("UnusedVariable") // picocli reads it.
  private boolean help;

  private final PrintWriter out;
  private final ConsoleProgress progress;
  private final Terminal terminal;
  private volatile boolean printed;

  public Console(PrintWriter out, PrintWriter err, Terminal terminal) {
    this.terminal = terminal;
    this.progress = new ConsoleProgress(err, terminal.columns(), System::nanoTime);
    this.out = new PrintWriter(new Results(out), true);
  }

  public PrintWriter out() {
    return out;
  }

  public Progress progress() {
    return progress;
  }

  public boolean json() {
    return json;
  }

  public boolean verbose() {
    return verbose;
  }

  public boolean color() {
    return terminal.color();
  }

  long seed() {
    return seed;
  }

  /** Whether anything has gone to standard output. */
  public boolean printed() {
    return printed;
  }

  public void printJson(Object value) {
    try {
      out.println(
          new ObjectMapper()
              .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
              .registerModule(
                  new SimpleModule().addSerializer(Path.class, ToStringSerializer.instance))
              .writerWithDefaultPrettyPrinter()
              .writeValueAsString(value));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("cannot write " + value.getClass() + " as JSON", e);
    }
  }

  public void finish() {
    progress.clear();
    out.flush();
  }

  /** Keeps results off the live status line, which is often on the same screen. */
  private final class Results extends FilterWriter {
    Results(PrintWriter target) {
      super(target);
    }

    @Override
    public void write(int c) throws IOException {
      write(String.valueOf((char) c), 0, 1);
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
      write(new String(text, offset, length), 0, length);
    }

    @Override
    public void write(String text, int offset, int length) throws IOException {
      printed = true;
      progress.clear();
      super.write(text, offset, length);
      flush();
    }
  }
}
