package dev.ozz.core.journal;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** A work directory may come from someone else, so nothing in it may lead out of it. */
public final class OwnFiles {
  private OwnFiles() {}

  /** Refuses a link at any level below the root, and a device or pipe. */
  public static Path require(Workdir workdir, Path file) {
    Path step = workdir.root();
    for (Path name : workdir.root().relativize(file)) {
      step = step.resolve(name);
      boolean plain =
          Files.isRegularFile(step, LinkOption.NOFOLLOW_LINKS)
              || Files.isDirectory(step, LinkOption.NOFOLLOW_LINKS);
      if (!plain || name.toString().equals("..")) {
        throw OzzException.badInput(
            step + " is missing, or is a link, which ozz does not follow. Put a copy there.");
      }
    }
    return file;
  }
}
