package dev.ozz.core.build;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.UserFiles;
import dev.ozz.core.source.BuildProducts;
import dev.ozz.core.source.Overlay;
import dev.ozz.core.source.SourceFiles;
import dev.ozz.core.source.SourceFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** An out-of-tree Kbuild folder, read into memory once so that its key matches what is built. */
final class ModuleSource implements SourceFiles {
  private static final int MAX_FILES = 20_000;
  private static final int MAX_BYTES = 512 << 20;
  private static final int MAX_DEPTH = 20;

  private final Path folder;
  private final SortedMap<String, byte[]> files;

  private ModuleSource(Path folder, SortedMap<String, byte[]> files) {
    this.folder = folder;
    this.files = files;
  }

  static ModuleSource read(Path folder) {
    if (!Files.exists(folder.resolve("Kbuild")) && !Files.exists(folder.resolve("Makefile"))) {
      throw OzzException.badInput(
          "--module %s %s. Name a folder whose Kbuild file has a line such as `obj-m += mine.o`."
              .formatted(
                  folder,
                  Files.isDirectory(folder) ? "has no Kbuild or Makefile" : "is no folder"));
    }
    List<String> names = new ArrayList<>();
    list(folder, "", 0, names);
    SortedMap<String, byte[]> files = new TreeMap<>();
    int room = MAX_BYTES;
    for (String name : names.stream().filter(BuildProducts.among(names).negate()).toList()) {
      byte[] content = UserFiles.bytes(folder.resolve(name), "module's file", room);
      room -= content.length;
      files.put(name, content);
    }
    return new ModuleSource(folder, files);
  }

  private static void list(Path folder, String prefix, int depth, List<String> names) {
    for (Path child : FileTrees.children(folder.resolve(prefix))) {
      String name = String.valueOf(child.getFileName());
      if (names.size() >= MAX_FILES || depth > MAX_DEPTH) {
        throw OzzException.badInput(
            "--module %s has over %d files or %d levels. Name the module's own folder."
                .formatted(folder, MAX_FILES, MAX_DEPTH));
      }
      if (Files.isRegularFile(child)) {
        names.add(prefix + name);
      } else if (Files.isDirectory(child) && !name.startsWith(".") && !isWorkDirectory(child)) {
        list(folder, prefix + name + "/", depth + 1, names);
      }
    }
  }

  /** People run ozz from their module's folder, and its results are not the module's source. */
  private static boolean isWorkDirectory(Path folder) {
    return Files.isDirectory(folder.resolve("corpus"))
        && Files.isDirectory(folder.resolve("findings"));
  }

  Overlay overlay() {
    return Overlay.of(files);
  }

  /** This module with the changes that patches made to its {@link #overlay}. */
  ModuleSource with(Overlay patched) {
    SortedMap<String, byte[]> changed = new TreeMap<>(files);
    patched
        .changes()
        .forEach(
            (name, content) ->
                content.ifPresentOrElse(
                    bytes -> changed.put(name, bytes), () -> changed.remove(name)));
    return new ModuleSource(folder, changed);
  }

  Map<String, byte[]> files() {
    return Collections.unmodifiableMap(files);
  }

  Path folder() {
    return folder;
  }

  @Override
  public Optional<List<String>> lines(String file) {
    return Optional.ofNullable(files.get(file)).map(SourceFolder::lines);
  }

  @Override
  public List<String> fileNames() {
    return files.keySet().stream().filter(name -> name.matches(".*\\.[ch]")).toList();
  }
}
