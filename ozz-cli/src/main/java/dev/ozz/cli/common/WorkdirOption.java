package dev.ozz.cli.common;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Where findings and the corpus are kept. */
public final class WorkdirOption {
  @Option(
      names = "--workdir",
      paramLabel = "DIR",
      description = "Where the corpus and the findings are kept. Default: ./ozz-work.")
  private Path root = Path.of("ozz-work");

  public Workdir open() {
    return Workdir.at(root.toAbsolutePath().normalize());
  }

  /** For commands that search. It creates nothing yet. */
  public Workdir openWritable() {
    Workdir workdir = open();
    workdir.requireWritable();
    return workdir;
  }

  /** For commands that only read. */
  public Workdir openExisting() {
    Workdir workdir = open();
    if (!workdir.exists()) {
      throw OzzException.badInput(
          workdir.root() + " is not a work directory. Name the one of your run with --workdir.");
    }
    return workdir;
  }
}
