package dev.ozz.cli.syz;

import dev.ozz.cli.common.OzzCommand;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.compiler.DescriptionLoader;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** A command that works on one set of descriptions. */
abstract class DescriptionsCommand extends OzzCommand {
  @Option(
      names = "--descriptions",
      paramLabel = "DIR",
      description =
          "Syzlang descriptions, a syzkaller checkout, or `builtin`, the default. Repeatable.")
  private List<Path> folders = new ArrayList<>();

  /** Does the job, and returns the exit code. */
  abstract int run(Descriptions descriptions) throws IOException;

  @Override
  public final Integer call() throws IOException {
    try {
      return run(DescriptionLoader.load(folders));
    } catch (SyzlangException e) {
      throw OzzException.badInput(String.valueOf(e.getMessage()), e);
    }
  }

  final void warn(String message) {
    progress().note("warning: " + Text.line(message));
  }
}
