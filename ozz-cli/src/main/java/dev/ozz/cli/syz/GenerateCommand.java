package dev.ozz.cli.syz;

import dev.ozz.cli.common.ExitCode;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import dev.ozz.core.vm.Calls;
import dev.ozz.syzlang.generate.Generator;
import dev.ozz.syzlang.select.CallFilter;
import dev.ozz.syzlang.select.CallSelection;
import dev.ozz.syzlang.type.Descriptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code ozz syz generate}. */
@Command(name = "generate", description = "Write random programs.")
final class GenerateCommand extends DescriptionsCommand {
  record Result(int count, Path out, long seed) {}

  @Option(names = "--count", paramLabel = "N", required = true, description = "How many.")
  private int count;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      required = true,
      description = "The folder for them. Files that are there already are kept.")
  private Path folder;

  @Option(names = "--enable", paramLabel = "CALL", description = "Use only these calls.")
  private List<String> enable = new ArrayList<>();

  @Option(names = "--disable", paramLabel = "CALL", description = "Leave these calls out.")
  private List<String> disable = new ArrayList<>();

  @Override
  int run(Descriptions descriptions) throws IOException {
    if (count < 1) {
      throw OzzException.badInput("--count is " + count + ". Give 1 or more.");
    }
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw OzzException.badInput(folder + " is a file. Give --out a folder.");
    }
    Generator generator =
        new Generator(
            CallSelection.of(descriptions, new CallFilter(enable, disable, Calls.pseudoCalls())));
    RandomGenerator random = new SplittableRandom(seed());
    Files.createDirectories(folder);
    int number = 0;
    for (int written = 0; written < count; written++) {
      while (Files.exists(file(number))) {
        number++;
      }
      Files.writeString(
          file(number), generator.generate(random).text(), StandardOpenOption.CREATE_NEW);
    }
    if (json()) {
      printJson(new Result(count, folder, seed()));
    } else {
      String place = Text.line(folder.toString());
      out().printf("Wrote %d programs to %s with --seed %d.%n", count, place, seed());
    }
    return ExitCode.OK;
  }

  private Path file(int number) {
    return folder.resolve(String.format(Locale.ROOT, "%06d.syz", number));
  }
}
