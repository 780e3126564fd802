package dev.ozz.core.workdir;

import static java.util.Objects.requireNonNull;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.FileTrees;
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
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a campaign keeps what it has learnt. docs/findings.md describes the layout. */
public final class Workdir {
  static final int FORMAT = 1;
  private static final Logger LOG = LoggerFactory.getLogger(Workdir.class);
  private static final String MARKER = "ozz-format";
  private static final List<String> PARTS =
      List.of("corpus", "findings", "unjudged", "exercised", "runs", "lines", "sources");

  private final Path root;
  private final Set<String> found = new HashSet<>();

  private Workdir(Path root) {
    this.root = root;
  }

  /** Checks that {@code root} can be used, and writes nothing until there is something to keep. */
  public static Workdir at(Path root) {
    Path nearest = nearestExisting(root);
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

  /** Refuses a directory that could not take a result, before any time is spent on finding one. */
  public void requireWritable() {
    Path nearest = nearestExisting(root);
    Stream<Path> parts = PARTS.stream().map(root::resolve).filter(Files::isDirectory);
    for (Path folder : Stream.concat(Stream.of(nearest), parts).toList()) {
      try {
        Files.delete(Files.createTempFile(folder, ".", ".tmp"));
      } catch (IOException e) {
        String message =
            "cannot write to the work directory %s: %s is read-only or full. Name another with --workdir."
                .formatted(root, folder);
        throw exists() ? OzzException.environment(message, e) : OzzException.badInput(message, e);
      }
    }
  }

  public ContentFolder corpus() {
    return new ContentFolder(root.resolve("corpus"), ".syz");
  }

  public UnjudgedFolder unjudged() {
    return new UnjudgedFolder(root.resolve("unjudged"));
  }

  /** The reorderings that have run on this kernel, with these barriers dropped. */
  public ContentFolder exercised(KernelRecipe kernel) {
    String key = kernel.key();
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

  private static Path nearestExisting(Path path) {
    Path nearest = path.toAbsolutePath();
    while (!Files.exists(nearest)) {
      nearest = requireNonNull(nearest.getParent());
    }
    return nearest;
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
