package dev.ozz.cli;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.cli.common.OzzCommand;
import java.util.Map;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code ozz completion}. */
@Command(
    name = "completion",
    description = "Print a completion script for bash and zsh. Try: source <(ozz completion)")
final class CompletionCommand extends OzzCommand {
  @Spec private CommandSpec self;

  @Override
  public Integer call() {
    String script = AutoComplete.bash(self.root().name(), self.root().commandLine());
    if (json()) {
      printJson(Map.of("script", script));
    } else {
      out().print(script);
    }
    return ExitCode.OK;
  }
}
