package dev.ozz.cli.common;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Progress;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * A subcommand. {@link #call} returns an {@link ExitCode} or throws an {@code OzzException}. Ctrl-C
 * interrupts its thread, and leaves it a few seconds to sum up.
 */
public abstract class OzzCommand implements Callable<Integer> {
  @Spec private CommandSpec command;

  /** For results only. */
  protected final PrintWriter out() {
    return console().out();
  }

  protected final Progress progress() {
    return console().progress();
  }

  protected final Cache cache() {
    return Cache.standard();
  }

  protected final boolean json() {
    return console().json();
  }

  protected final boolean verbose() {
    return console().verbose();
  }

  protected final boolean color() {
    return console().color();
  }

  /** {@code --seed}, or a random one that stays the same for the run. */
  protected final long seed() {
    return console().seed();
  }

  /** Prints the command's one JSON object. The names of a record's fields become snake case. */
  protected final void printJson(Object value) {
    console().printJson(value);
  }

  private Console console() {
    return (Console)
        Objects.requireNonNull(command.root().mixins().get(Console.MIXIN)).userObject();
  }
}
