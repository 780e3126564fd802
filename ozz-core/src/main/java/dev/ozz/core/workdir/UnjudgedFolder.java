package dev.ozz.core.workdir;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Text;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The failures that wait for a verdict. Each is a program, which {@code ozz reproduce} takes, and
 * beside it the exact test that failed. A program alone is a valid entry too.
 */
public final class UnjudgedFolder {
  private final ContentFolder programs;

  UnjudgedFolder(Path dir) {
    this.programs = new ContentFolder(dir, ".syz");
  }

  public ContentFolder programs() {
    return programs;
  }

  /** Returns the program's file. Failures of one program that differ in {@code cause} get two. */
  public Path add(SavedFailure failure, String cause) {
    String heading =
        "# %s (%s)\n"
            .formatted(Text.line(failure.crash().title()), Hash.of(failure.kernel(), cause));
    Path file = programs.add(heading + failure.program());
    JsonFiles.write(testOf(file), failure);
    return file;
  }

  /** Empty if there is only the program, or if the rest cannot be read. */
  public Optional<SavedFailure> read(Path program) {
    Path file = testOf(program);
    try {
      return Optional.of(JsonFiles.convert(file, JsonFiles.read(file), SavedFailure.class));
    } catch (OzzException e) {
      return Optional.empty();
    }
  }

  public void remove(Path program) {
    FileTrees.delete(testOf(program));
    FileTrees.delete(program);
  }

  private static Path testOf(Path program) {
    return program.resolveSibling(
        String.valueOf(program.getFileName()).replaceFirst("\\.syz$", ".json"));
  }
}
