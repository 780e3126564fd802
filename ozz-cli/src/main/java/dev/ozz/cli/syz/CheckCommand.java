package dev.ozz.cli.syz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.core.base.Text;
import dev.ozz.syzlang.SourceText;
import dev.ozz.syzlang.SyzlangException;
import dev.ozz.syzlang.corpus.CorpusDb;
import dev.ozz.syzlang.text.ProgramParser;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ozz syz check}. */
@Command(name = "check", description = "Load descriptions, and parse programs against them.")
final class CheckCommand extends DescriptionsCommand {
  /** {@code ok} is null for a program that was skipped, and {@code error} then says why. */
  record Checked(String file, @Nullable Boolean ok, @Nullable String error, List<String> repairs) {
    boolean isBad() {
      return ok != null && !ok;
    }
  }

  record Result(int files, int calls, int resources, int droppedCalls, List<Checked> programs) {}

  @Option(names = "--strict", description = "Refuse a program that needs a repair.")
  private boolean strict;

  @Parameters(
      paramLabel = "PROGRAM",
      description = "A program, a folder of programs, or a corpus.db.")
  private List<Path> paths = new ArrayList<>();

  private final List<Checked> programs = new ArrayList<>();

  @Override
  int run(Descriptions descriptions) throws IOException {
    ProgramParser parser =
        new ProgramParser(
            descriptions, strict ? ProgramParser.Mode.STRICT : ProgramParser.Mode.LENIENT);
    for (Path path : paths) {
      for (Path file : filesOf(path)) {
        checkFile(parser, file);
      }
    }
    if (verbose()) {
      descriptions.dropped().forEach((call, why) -> warn(call + " is dropped: " + why));
    }
    Result result =
        new Result(
            descriptions.files(),
            descriptions.calls().size(),
            descriptions.resources().size(),
            descriptions.dropped().size(),
            programs);
    if (json()) {
      printJson(result);
    } else {
      print(result, descriptions.origin());
    }
    return programs.stream().anyMatch(Checked::isBad) ? ExitCode.BAD_INPUT : ExitCode.OK;
  }

  private static List<Path> filesOf(Path path) throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> entries = Files.list(path)) {
      return entries
          .filter(
              file -> Files.isRegularFile(file) && !file.getFileName().toString().startsWith("."))
          .sorted()
          .toList();
    }
  }

  private void checkFile(ProgramParser parser, Path file) throws IOException {
    try {
      if (Files.isRegularFile(file) && Files.isReadable(file) && CorpusDb.isCorpusDb(file)) {
        CorpusDb.Contents corpus = CorpusDb.read(file);
        if (corpus.truncated()) {
          warn(file + " ends in a cut record; it has " + corpus.entries().size() + " whole ones");
        }
        for (CorpusDb.Entry entry : corpus.entries()) {
          check(parser, file + "#" + SourceText.excerpt(entry.key()), entry.text());
        }
      } else {
        check(parser, file.toString(), SourceText.read(file));
      }
    } catch (SyzlangException e) {
      refuse(file.toString(), e);
    }
  }

  private void check(ProgramParser parser, String name, byte[] text) {
    Optional<String> architecture = ProgramParser.foreignArchitecture(text);
    if (architecture.isPresent()) {
      String why = "it is written for " + architecture.get() + ", and ozz runs amd64";
      programs.add(new Checked(name, null, why, List.of()));
      return;
    }
    try {
      List<String> repairs = parser.parse(name, text).repairs();
      repairs.forEach(this::warn);
      programs.add(new Checked(name, true, null, repairs));
    } catch (SyzlangException e) {
      refuse(name, e);
    }
  }

  private void refuse(String name, SyzlangException fault) {
    progress().note("ozz: " + Text.line(String.valueOf(fault.getMessage())));
    programs.add(new Checked(name, false, fault.getMessage(), List.of()));
  }

  private void print(Result result, String origin) {
    out()
        .printf(
            "Loaded %s: %d files, %d calls, %d resources.%n",
            Text.line(origin), result.files(), result.calls(), result.resources());
    if (result.droppedCalls() > 0) {
      out().printf("%d calls lack a constant; --verbose lists them.%n", result.droppedCalls());
    }
    for (Checked program : programs) {
      String file = Text.line(program.file());
      if (program.ok() == null) {
        out().println("skipped   " + file + ": " + program.error());
      } else {
        String verdict = program.repairs().isEmpty() ? "ok" : "repaired";
        out().printf("%-9s %s%n", program.isBad() ? "bad" : verdict, file);
      }
    }
  }
}
