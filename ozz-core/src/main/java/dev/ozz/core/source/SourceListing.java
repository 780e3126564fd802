package dev.ozz.core.source;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The sizes and times of a tree's files: enough to see, in a moment, that none has changed. */
final class SourceListing {
  private final byte[] listing;

  private SourceListing(byte[] listing) {
    this.listing = listing;
  }

  /** Uses find, which is several times faster at this than a JVM that has just started. */
  static SourceListing of(Path root) {
    List<String> find = new ArrayList<>(List.of("find"));
    FileTrees.children(root).stream()
        .filter(SourceListing::partOfTheBuild)
        .forEach(child -> find.add("./" + child.getFileName()));
    find.addAll(List.of("(", "-name", ".git", "-o", "-name", "*[\n\r]*", ")", "-prune", "-o"));
    find.addAll(List.of("-type", "f,l", "-printf", "%s %T@ %C@\\t%p\\n"));
    return new SourceListing(Command.of(find).in(root).outputBytes());
  }

  /** Leaves out what people keep at the top of a tree: patches, O= folders, work directories. */
  private static boolean partOfTheBuild(Path child) {
    String name = String.valueOf(child.getFileName());
    if (!Files.isDirectory(child)) {
      return name.matches("Makefile|Kbuild|Kconfig|localversion.*");
    }
    return name.equals("include")
        || (Stream.of("Makefile", "Kbuild", "Kconfig").anyMatch(f -> Files.exists(child.resolve(f)))
            && !Files.exists(child.resolve(".config")));
  }

  String hash() {
    return Hash.of(listing);
  }

  /** For each source file, a value that changes whenever the file does. */
  SortedMap<String, String> stamps() {
    SortedMap<String, String> stamps = new TreeMap<>();
    Manifest.parse(listing).forEach((name, stamp) -> stamps.put(name.substring(2), stamp));
    stamps.keySet().removeIf(BuildProducts.among(stamps.keySet()));
    return stamps;
  }
}
