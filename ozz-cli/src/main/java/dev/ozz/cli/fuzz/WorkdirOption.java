package dev.ozz.cli.fuzz;

import dev.ozz.core.workdir.Workdir;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Where findings and the corpus are kept. */
final class WorkdirOption {
  @Option(
      names = "--workdir",
      paramLabel = "DIR",
      description = "Where the corpus and the findings are kept. Default: ./ozz-work.")
  private Path root = Path.of("ozz-work");

  Workdir open() {
    return Workdir.at(root.toAbsolutePath().normalize());
  }
}
