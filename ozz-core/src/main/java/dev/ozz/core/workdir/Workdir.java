package dev.ozz.core.workdir;

import static java.util.Objects.requireNonNull;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.UserFiles;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.KernelRecipe;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a campaign keeps what it has learnt. docs/findings.md describes the layout. */
public final class Workdir {
  static final int FORMAT = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Workdir.class);
  private static final String MARKER = "ozz-format";

  private final Path root;
  private final Set<String> found = new HashSet<>();

  private Workdir(Path root) {
    this.root = root;
  }

  /** Checks that {@code root} can be used, and writes nothing until there is something to keep. */
  public static Workdir at(Path root) {
    Path nearest = root.toAbsolutePath();
    while (!Files.exists(nearest)) {
      nearest = requireNonNull(nearest.getParent());
    }
    if (!Files.isDirectory(nearest)) {
      throw OzzException.badInput(
          nearest
              + " is a file, so it cannot hold a work directory. Name a folder with --workdir.");
    }
    Workdir workdir = new Workdir(root);
    if (workdir.exists()) {
      checkFormat(root.resolve(MARKER));
    }
    return workdir;
  }

  public Path root() {
    return root;
  }

  public boolean exists() {
    return Files.exists(root.resolve(MARKER));
  }

  public void create() {
    if (exists()) {
      return;
    }
    try {
      AtomicFiles.write(root.resolve(MARKER), FORMAT + "\n");
    } catch (UncheckedIOException e) {
      throw OzzException.badInput(
          "cannot write to the work directory " + root + ". Name another with --workdir.", e);
    }
  }

  public ContentFolder corpus() {
    return new ContentFolder(root.resolve("corpus"), ".syz");
  }

  /** Programs that crashed a guest and still await a verdict. */
  public ContentFolder unjudged() {
    return new ContentFolder(root.resolve("unjudged"), ".syz");
  }

  /** The reorderings that have run on this kernel, with these barriers dropped. */
  public ContentFolder exercised(KernelRecipe kernel) {
    String key = Hash.of(kernel.identity(), String.join("\n", kernel.dropBarrier()));
    return new ContentFolder(root.resolve("exercised").resolve(key), ".keys");
  }

  /**
   * Moves a damaged file or folder to {@code corrupt/}, where nothing reads it, and returns its new
   * path. Another process may have done so already.
   */
  public Path setAside(Path damaged) {
    Path wanted = root.resolve("corrupt").resolve(root.relativize(damaged));
    Path target = wanted;
    for (int copy = 2; Files.exists(target) && Files.exists(damaged); copy++) {
      target = wanted.resolveSibling(wanted.getFileName() + "." + copy);
    }
    try {
      FileTrees.createParent(target);
      return Files.move(damaged, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (NoSuchFileException e) {
      return target;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot move " + damaged + " to " + target, e);
    }
  }

  public synchronized FindingFolder save(FullFinding full) {
    create();
    FindingFolder folder = finding(full.finding().id());
    if (folder.isDamaged()) {
      LOG.warn("{} is damaged; moved to {}", folder.dir(), setAside(folder.dir()));
    }
    folder.save(full, found.add(full.finding().id()));
    return folder;
  }

  public FindingFolder finding(String id) {
    return new FindingFolder(root.resolve("findings").resolve(id));
  }

  public List<FindingFolder> findings() {
    return new ContentFolder(root.resolve("findings"), "")
        .files().stream()
            .filter(dir -> !dir.getFileName().toString().startsWith("."))
            .map(FindingFolder::new)
            .filter(FindingFolder::exists)
            .toList();
  }

  private static void checkFormat(Path marker) {
    String text = UserFiles.read(marker, "work directory's format", 4096).strip();
    if (!text.matches("\\d{1,9}")) {
      throw OzzException.badInput(
          "%s should hold a format number, such as %d. Restore it, or name another --workdir."
              .formatted(marker, FORMAT));
    }
    if (Integer.parseInt(text) > FORMAT) {
      throw OzzException.badInput(
          "%s says format %s, and this ozz reads up to %d. Upgrade ozz, or name another --workdir."
              .formatted(marker, text, FORMAT));
    }
  }
}
