package dev.ozz.cli.syz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.syzlang.text.ParsedProgram;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Descriptions;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code ozz syz fmt}. */
@Command(name = "fmt", description = "Print a program in canonical form.")
final class FormatCommand extends DescriptionsCommand {
  record Result(String file, String program, List<String> repairs) {}

  @Parameters(paramLabel = "PROGRAM", description = "The program. Its file is not changed.")
  private Path file;

  @Override
  int run(Descriptions descriptions) {
    ParsedProgram parsed = new ProgramParser(descriptions, ProgramParser.Mode.LENIENT).parse(file);
    parsed.repairs().forEach(this::warn);
    if (json()) {
      printJson(new Result(file.toString(), parsed.program().text(), parsed.repairs()));
    } else {
      parsed.program().lines().forEach(out()::println);
    }
    return ExitCode.OK;
  }
}
