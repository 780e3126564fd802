package dev.ozz.cli.fuzz;

import dev.ozz.core.programs.DescriptionSource;
import dev.ozz.core.syzconfig.SyzConfig;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The descriptions that programs are written against. */
final class ProgramOptions {
  @Option(
      names = "--descriptions",
      paramLabel = "DIR",
      description =
          "Syzlang descriptions, a syzkaller checkout, or `builtin`, the default. Repeatable.")
  private List<Path> folders = new ArrayList<>();

  DescriptionSource source() {
    return new DescriptionSource(folders);
  }

  /** The flag wins over a syz-manager config. */
  DescriptionSource sourceOr(SyzConfig.Calls config) {
    return new DescriptionSource(
        folders.isEmpty() ? config.descriptions().stream().toList() : folders);
  }
}
