package dev.ozz.core.workdir;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.LockFile;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.UserFiles;
import dev.ozz.core.report.Blame;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.KernelChange;
import dev.ozz.core.report.SavedTest;
import dev.ozz.core.report.SilentBug;
import dev.ozz.core.report.TextReport;
import dev.ozz.syzlang.exec.Executable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The folder of one finding. It is complete in itself, so it can be moved or sent. */
public record FindingFolder(Path dir) {
  private static final String FINDING = "finding.json";
  private static final String EXECUTABLE = "program.json";
  private static final String PROGRAM = "program.syz";
  private static final String CONSOLE = "console.log";
  private static final String PATTERN = "pattern.litmus";
  private static final String REPRO = "repro.c";
  private static final String REPORT = "report.txt";
  private static final String KERNEL_FILES = "kernel/";
  private static final String LOCK = ".findings.lock";
  private static final int MAX_TEXT_BYTES = 64 << 20;

  public boolean exists() {
    return Files.isRegularFile(dir.resolve(FINDING));
  }

  /** The finding, with its config fragments and patches named by where they are now. */
  public Finding readFinding() {
    Finding finding = readAsSaved();
    UnaryOperator<String> locate =
        name -> name.startsWith(KERNEL_FILES) ? dir.resolve(name).toString() : name;
    return finding.withFiles(locate);
  }

  public FullFinding read() {
    Finding finding = readFinding();
    Path file = dir.resolve(EXECUTABLE);
    Executable executable = JsonFiles.convert(file, JsonFiles.read(file), Executable.class);
    SavedTest test = finding.test();
    SilentBug silent = finding.silent();
    int calls = executable.calls().size();
    if (calls != finding.calls().size()
        || (test != null && test.calls().get(1) > calls)
        || (silent != null && (silent.call() < 0 || silent.call() >= calls))) {
      throw JsonFiles.damaged(file, "its calls are not those of " + FINDING);
    }
    return new FullFinding(finding, text(PROGRAM), executable, text(CONSOLE))
        .withPattern(Files.exists(dir.resolve(PATTERN)) ? text(PATTERN) : null)
        .withRepro(Files.exists(dir.resolve(REPRO)) ? text(REPRO) : null);
  }

  /** False for a draft, for a newer ozz's finding, and for one that only another user may read. */
  public boolean isDamaged() {
    if (!Files.isDirectory(dir)
        || !Files.isReadable(dir)
        || dir.toFile().getName().startsWith(".")) {
      return false;
    }
    try {
      if (exists() && formatOf(JsonFiles.read(dir.resolve(FINDING))) > Finding.FORMAT) {
        return false;
      }
      read();
      return false;
    } catch (OzzException e) {
      return !(e.getCause() instanceof AccessDeniedException);
    }
  }

  /**
   * Creates the folder in one step. If it exists, its evidence stays, and it gains the titles and
   * the blame.
   *
   * @param firstOfRun whether this run has not found it before, so that its count of tests is kept
   */
  void save(FullFinding full, boolean firstOfRun) {
    if (!exists()) {
      create(full);
    }
    // Another ozz may be adding its own titles.
    LockFile lock = LockFile.exclusive(dir.resolveSibling("../" + LOCK).normalize(), () -> {});
    try (lock) {
      if (full.finding().harm().exceeds(readAsSaved().harm())) {
        replace(full);
      }
      merge(full.finding(), firstOfRun);
    }
  }

  /** The same bug has shown in another way. */
  public void addTitle(String title) {
    FullFinding full = read();
    save(full.with(full.finding().withTitles(List.of(title)).withBlame(null)), false);
  }

  /** The same barrier does more harm than was known. Other files in the folder are kept. */
  private void replace(FullFinding worse) {
    Finding saved = readAsSaved();
    Path draft = dir.resolveSibling(".new-" + UUID.randomUUID());
    Path old = dir.resolveSibling(".old-" + UUID.randomUUID());
    try {
      FileTrees.copy(dir, draft);
      Files.deleteIfExists(draft.resolve(PATTERN));
      Finding titled = worse.finding().withTitles(saved.titles());
      fill(draft, worse.with(titled));
      Files.move(dir, old, StandardCopyOption.ATOMIC_MOVE);
      Files.move(draft, dir, StandardCopyOption.ATOMIC_MOVE);
      FileTrees.delete(old);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      FileTrees.delete(draft);
    }
  }

  private void merge(Finding found, boolean firstOfRun) {
    Finding saved = readAsSaved();
    Finding merged =
        saved
            .withTitles(List.of(found.title()))
            .withTitles(found.otherTitles())
            .withTestsToTrigger((firstOfRun ? found : saved).testsToTrigger())
            .withBlame(betterBlame(saved, found));
    if (!merged.equals(saved)) {
      describe(dir, read().with(merged));
    }
  }

  /**
   * A later check counts, unless it could not tell. Its patches get the names that they have here.
   */
  private @Nullable Blame betterBlame(Finding saved, Finding found) {
    Blame old = saved.blame();
    Blame checked = found.blame();
    if (checked == null
        || (checked.status() == Blame.Status.UNKNOWN
            && old != null
            && old.status() != Blame.Status.UNKNOWN)) {
      return old;
    }
    List<String> given = found.kernel().changes().stream().map(KernelChange::value).toList();
    List<KernelChange> kept = saved.kernel().changes();
    return checked.withPatches(
        name ->
            given.contains(name) && given.size() == kept.size()
                ? kept.get(given.indexOf(name)).value()
                : keep(name, dir));
  }

  private void create(FullFinding full) {
    try {
      Path parent = Files.createDirectories(dir.toAbsolutePath().resolve("..").normalize());
      Path draft = Files.createDirectory(parent.resolve(".new-" + UUID.randomUUID()));
      try {
        fill(draft, full);
        Files.move(draft, dir, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        FileTrees.delete(draft);
      }
    } catch (IOException e) {
      // Another ozz that shares the work directory may have been first.
      if (!exists()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void fill(Path draft, FullFinding full) {
    Finding finding = full.finding();
    JsonFiles.write(draft.resolve(EXECUTABLE), full.executable());
    AtomicFiles.write(draft.resolve(PROGRAM), full.program());
    AtomicFiles.write(draft.resolve(CONSOLE), full.console());
    Optional.ofNullable(full.pattern())
        .ifPresent(text -> AtomicFiles.write(draft.resolve(PATTERN), text));
    Optional.ofNullable(full.repro())
        .ifPresent(text -> AtomicFiles.write(draft.resolve(REPRO), text));
    describe(draft, full.with(finding.withFiles(name -> keep(name, draft))));
  }

  private void describe(Path where, FullFinding full) {
    AtomicFiles.write(where.resolve(REPORT), TextReport.full(full, dir));
    JsonFiles.write(where.resolve(FINDING), full.finding());
  }

  /** Copies a fragment or a patch into the folder. A commit's name stays as it is. */
  private static String keep(String name, Path draft) {
    Path file = Path.of(name);
    if (!file.isAbsolute() || !Files.exists(file)) {
      return name;
    }
    String kept = KERNEL_FILES + Hash.of(name).substring(0, 8) + "-" + file.getFileName();
    if (Files.isDirectory(file)) {
      FileTrees.copy(file, draft.resolve(kept));
      return kept;
    }
    try {
      AtomicFiles.write(draft.resolve(kept), Files.readAllBytes(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return kept;
  }

  private Finding readAsSaved() {
    Path file = dir.resolve(FINDING);
    if (!exists()) {
      throw OzzException.badInput(
          "%s is not a finding: it has no %s. `ozz report` lists the findings and their folders."
              .formatted(dir, FINDING));
    }
    JsonNode tree = JsonFiles.read(file);
    int format = formatOf(tree);
    if (format > Finding.FORMAT) {
      throw OzzException.badInput(
          "%s has format %d, and this ozz reads up to %d. Upgrade ozz."
              .formatted(file, format, Finding.FORMAT));
    }
    return JsonFiles.convert(file, tree, Finding.class);
  }

  private static int formatOf(JsonNode finding) {
    return finding.path("format").asInt();
  }

  private String text(String name) {
    return UserFiles.read(dir.resolve(name), "finding", MAX_TEXT_BYTES);
  }
}
