package dev.ozz.core.source;

import dev.ozz.core.base.Hash;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A source tree with the files that patches changed held in memory. */
public final class PatchedSource implements SourceFiles {
  private final SourceTree tree;
  private final SortedMap<String, Optional<byte[]>> changes;

  public PatchedSource(SourceTree tree) {
    this(tree, new TreeMap<>());
  }

  private PatchedSource(SourceTree tree, SortedMap<String, Optional<byte[]>> changes) {
    this.tree = tree;
    this.changes = changes;
  }

  public SourceTree tree() {
    return tree;
  }

  /** New content by name; empty for a deleted file. */
  public Map<String, Optional<byte[]>> changes() {
    return Collections.unmodifiableMap(changes);
  }

  PatchedSource with(String file, byte[] content) {
    return changed(file, Optional.of(content));
  }

  PatchedSource without(String file) {
    return changed(file, Optional.empty());
  }

  private PatchedSource changed(String file, Optional<byte[]> content) {
    SortedMap<String, Optional<byte[]>> next = new TreeMap<>(changes);
    next.put(file, content);
    // Patches that cancel out leave the very same kernel.
    if (content.map(Hash::of).equals(original(file).map(Hash::of))) {
      next.remove(file);
    }
    return new PatchedSource(tree, next);
  }

  public Optional<byte[]> bytes(String file) {
    Optional<byte[]> original = original(file);
    return changes.getOrDefault(file, original);
  }

  private Optional<byte[]> original(String file) {
    return new SourceFolder(tree.root()).bytes(file);
  }

  /** A hash of the tree and of the changes to the files that {@code matters} accepts. */
  public String identity(Predicate<String> matters) {
    Hash hash = new Hash().add(tree.identity());
    changes.forEach(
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
    names.addAll(changes.keySet());
    changes.forEach(
        (file, content) -> {
          if (content.isEmpty()) {
            names.remove(file);
          }
        });
    return List.copyOf(names);
  }
}
