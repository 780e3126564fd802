package dev.ozz.core.build;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.UserFiles;
import dev.ozz.core.site.SiteFiles;
import dev.ozz.core.source.BuildProducts;
import dev.ozz.core.source.Manifest;
import dev.ozz.core.source.SourceFiles;
import dev.ozz.core.source.SourceFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** An out-of-tree Kbuild folder, read into memory once so that its key matches what is built. */
final class ModuleSource implements SourceFiles {
  private static final int MAX_FILES = 20_000;
  private static final int MAX_BYTES = 512 << 20;
  private static final int MAX_DEPTH = 20;
  private static final String EXPORTS = "Module.symvers";
  private static final String SOURCE = "source";

  /** Or a warning would name its file in the copy, which is gone by then. */
  private static final String RELATIVE_NAMES = "KCPPFLAGS=-fmacro-prefix-map=$(M)/=";

  private final Path folder;
  private final SortedMap<String, byte[]> files = new TreeMap<>();

  ModuleSource(Path folder) {
    this.folder = folder;
    if (!Files.exists(folder.resolve("Kbuild")) && !Files.exists(folder.resolve("Makefile"))) {
      throw OzzException.badInput(
          "--module %s %s. Name a folder whose Kbuild file has a line such as `obj-m += mine.o`."
              .formatted(
                  folder,
                  Files.isDirectory(folder) ? "has no Kbuild or Makefile" : "is no folder"));
    }
    List<String> names = new ArrayList<>();
    list("", 0, names);
    int room = MAX_BYTES;
    for (String name : names.stream().filter(BuildProducts.among(names).negate()).toList()) {
      byte[] content = UserFiles.bytes(folder.resolve(name), "module's file", room);
      room -= content.length;
      files.put(name, content);
    }
  }

  private void list(String prefix, int depth, List<String> names) {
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
        list(prefix + name + "/", depth + 1, names);
      }
    }
  }

  /** People run ozz from their module's folder, and its results are not the module's source. */
  private static boolean isWorkDirectory(Path folder) {
    return Files.isDirectory(folder.resolve("corpus"))
        && Files.isDirectory(folder.resolve("findings"));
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

  /** Returns the cache entry. The modules may use what the {@code earlier} entries export. */
  Path build(BuildContext context, KernelImage kernel, List<Path> earlier) {

    List<Path> exports =
        earlier.stream()
            .map(entry -> entry.resolve(EXPORTS))
            .filter(file -> file.toFile().length() > 0)
            .toList();
    Hash key = new Hash().add(kernel.key()).add(RELATIVE_NAMES);
    exports.forEach(key::addFile);
    files.forEach((name, content) -> key.add(name).add(content));
    return context
        .entries()
        .entry(
            "module", key.hex(), "this module", entry -> compile(context, kernel, exports, entry));
  }

  private void compile(BuildContext context, KernelImage kernel, List<Path> exports, Path entry)
      throws IOException {
    context.progress().note("Building the module in " + folder);
    try (Cache.Workspace scratch = context.cache().scratch()) {
      Path copy = scratch.dir().resolve(SOURCE);
      for (var file : files.entrySet()) {
        FileTrees.createParent(copy.resolve(file.getKey()));
        Files.write(copy.resolve(file.getKey()), file.getValue());
      }
      String symbols = exports.stream().map(Path::toString).collect(Collectors.joining(" "));
      new Kbuild(context, kernel.headers(), "the module in " + folder, true)
          .compile(
              List.of("M=" + copy, "KBUILD_EXTRA_SYMBOLS=" + symbols, RELATIVE_NAMES, "modules"),
              objects -> context.progress().status("Building the module: " + objects + " objects"));
      List<Path> objects = ModuleFiles.publish(copy, entry);
      if (objects.isEmpty()) {
        throw OzzException.badInput(
            "--module %s builds no module. Its Kbuild file needs a line such as `obj-m += mine.o`."
                .formatted(folder));
      }
      SiteFiles.concatenate(objects, entry.resolve(KernelImage.SITES));
      Files.write(entry.resolve(EXPORTS), Manifest.read(copy.resolve(EXPORTS)));
    }
  }
}
