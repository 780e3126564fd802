package dev.ozz.cli.fuzz;

import dev.ozz.core.programs.DescriptionSource;
import dev.ozz.core.syzconfig.SyzConfig;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The descriptions that programs are written against. */
final class ProgramOptions {
  @Option(
      names = "--descriptions",
      paramLabel = "DIR",
      description = "Syzlang descriptions, or a syzkaller checkout. Default: the embedded ones.")
  private @Nullable Path folder;

  DescriptionSource source() {
    return new DescriptionSource(folder);
  }

  /** The flag wins over a syz-manager config. */
  DescriptionSource sourceOr(SyzConfig.Calls config) {
    return new DescriptionSource(folder != null ? folder : config.descriptions().orElse(null));
  }
}
