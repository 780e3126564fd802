package dev.ozz.core.journal;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Progress;
import dev.ozz.core.base.Text;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Clears a work directory of the damaged results of earlier runs, so that they are made again. */
public final class DamagedFiles {
  private DamagedFiles() {}

  public static void setAsideDamaged(Workdir workdir, Progress progress) {
    Stream<Path> findings =
        FileTrees.children(workdir.root().resolve("findings")).stream()
            .filter(dir -> new FindingFolder(dir).isDamaged());
    for (Path damaged : Stream.concat(findings, new JournalFiles(workdir).damaged()).toList()) {
      progress.note(
          Text.line("warning: " + damaged + " is damaged; moved to " + workdir.setAside(damaged)));
    }
  }
}
