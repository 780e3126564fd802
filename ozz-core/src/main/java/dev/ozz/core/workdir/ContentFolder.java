package dev.ozz.core.workdir;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Files that are named by their content, so that writers never clash and copies merge. */
public final class ContentFolder {
  private static final int MAX_FILE_BYTES = 256 << 20;

  private final Path dir;
  private final String suffix;

  ContentFolder(Path dir, String suffix) {
    this.dir = dir;
    this.suffix = suffix;
  }

  public Path add(String content) {
    Path file = fileOf(content);
    if (!Files.exists(file)) {
      AtomicFiles.write(file, content);
    }
    return file;
  }

  public void remove(String content) {
    FileTrees.delete(fileOf(content));
  }

  /** Empty if another process has just taken the file away. What is too large reads as nothing. */
  public Optional<String> read(Path file) {
    try {
      boolean fits = Files.isRegularFile(file) && Files.size(file) <= MAX_FILE_BYTES;
      return Files.exists(file)
          ? Optional.of(fits ? Text.decode(Files.readAllBytes(file)) : "")
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + file, e);
    }
  }

  /** Whether the file holds what it was written with. */
  public boolean isIntact(Path file) {
    return read(file).map(content -> fileOf(content).equals(file)).orElse(true);
  }

  /** The files, without those that a killed writer left unfinished. */
  public List<Path> files() {
    if (!Files.isDirectory(dir)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(dir)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path fileOf(String content) {
    return dir.resolve(Hash.of(content) + suffix);
  }
}
