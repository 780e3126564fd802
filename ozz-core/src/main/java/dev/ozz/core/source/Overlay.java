package dev.ozz.core.source;

import dev.ozz.core.base.Hash;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** The files of a kernel or a module, with those that patches changed held in memory. */
public final class Overlay {
  private final Function<String, Optional<byte[]>> original;
  private final Predicate<String> isFolder;
  private final SortedMap<String, Optional<byte[]>> changes;

  private Overlay(
      Function<String, Optional<byte[]>> original,
      Predicate<String> isFolder,
      SortedMap<String, Optional<byte[]>> changes) {
    this.original = original;
    this.isFolder = isFolder;
    this.changes = changes;
  }

  public static Overlay of(SourceTree tree) {
    return new Overlay(
        new SourceFolder(tree.root())::bytes,
        name -> Files.isDirectory(tree.root().resolve(name)),
        new TreeMap<>());
  }

  public static Overlay of(Map<String, byte[]> files) {
    return new Overlay(
        name -> Optional.ofNullable(files.get(name)),
        name -> files.keySet().stream().anyMatch(file -> file.startsWith(name + "/")),
        new TreeMap<>());
  }

  /** New content by name; empty for a deleted file. */
  public Map<String, Optional<byte[]>> changes() {
    return Collections.unmodifiableMap(changes);
  }

  public Optional<byte[]> bytes(String file) {
    return changes.containsKey(file) ? changes.get(file) : original.apply(file);
  }

  /** How many of the folders on the way to a file are there. */
  int foldersOf(String file) {
    int found = 0;
    for (int slash = file.indexOf('/'); slash > 0; slash = file.indexOf('/', slash + 1)) {
      found += isFolder.test(file.substring(0, slash)) ? 1 : 0;
    }
    return found;
  }

  Overlay with(Map<String, Optional<byte[]>> contents) {
    SortedMap<String, Optional<byte[]>> next = new TreeMap<>(changes);
    contents.forEach(
        (file, content) -> {
          next.put(file, content);
          // Patches that cancel out leave the very same kernel.
          if (content.map(Hash::of).equals(original.apply(file).map(Hash::of))) {
            next.remove(file);
          }
        });
    return new Overlay(original, isFolder, next);
  }
}
