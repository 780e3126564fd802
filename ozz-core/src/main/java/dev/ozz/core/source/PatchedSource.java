package dev.ozz.core.source;

import dev.ozz.core.base.Hash;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A source tree with its patches in. */
public record PatchedSource(SourceTree tree, Overlay files) implements SourceFiles {
  /** New content by name; empty for a deleted file. */
  public Map<String, Optional<byte[]>> changes() {
    return files.changes();
  }

  public Optional<byte[]> bytes(String file) {
    return files.bytes(file);
  }

  /** A hash of the tree and of the changes to the files that {@code matters} accepts. */
  public String identity(Predicate<String> matters) {
    Hash hash = new Hash().add(tree.identity());
    changes()
        .forEach(
            (file, content) -> {
              if (matters.test(file)) {
                hash.add(file).add(content.map(Hash::of).orElse("deleted"));
              }
            });
    return hash.hex();
  }

  @Override
  public Optional<List<String>> lines(String file) {
    return bytes(file).map(SourceFolder::lines);
  }

  @Override
  public List<String> fileNames() {
    Set<String> names = new TreeSet<>(tree.files().keySet());
    names.addAll(changes().keySet());
    changes()
        .forEach(
            (file, content) -> {
              if (content.isEmpty()) {
                names.remove(file);
              }
            });
    return List.copyOf(names);
  }
}
