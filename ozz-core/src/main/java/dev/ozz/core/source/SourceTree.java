package dev.ozz.core.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.BoundedCache;
import dev.ozz.core.base.BuildFailure;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Tools;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's source, which ozz only reads: a user's folder, or an archive unpacked in the cache.
 */
public final class SourceTree {
  private static final List<String> LANDMARKS =
      List.of("Makefile", "Kconfig", "kernel/Makefile", "arch/x86/Makefile");
  private static final String MANIFEST = "manifest";
  private static final String IDENTITY = "identity";
  private static final String STAMPS = "stamps";
  private static final String LISTING = "listing";

  private final Path root;
  private final boolean immutable;
  private final String identity;
  private final byte[] manifest;

  private SourceTree(Path root, boolean immutable, Path index) throws IOException {
    this.root = root;
    this.immutable = immutable;
    identity = Files.readString(index.resolve(IDENTITY));
    manifest = Files.readAllBytes(index.resolve(MANIFEST));
  }

  public static SourceTree open(@Nullable Path source, BoundedCache cache) {
    try {
      if (source == null) {
        return unpack(DefaultSource.archive(cache), cache);
      }
      if (isArchive(source)) {
        return unpack(source.toAbsolutePath(), cache);
      }
      requireKernel(source, source);
      return index(source.toRealPath(), cache);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read the kernel source", e);
    }
  }

  /** Returns {@code source} if it is an archive or looks like a kernel tree. */
  public static Path checked(Path source) {
    if (!isArchive(source)) {
      requireKernel(source, source);
    }
    return source;
  }

  private static boolean isArchive(Path source) {
    return Files.isRegularFile(source) && source.toString().matches(".*\\.(tar(\\.\\w+)?|tgz)");
  }

  public Path root() {
    return root;
  }

  /** Whether the files are the cache's own, and so may be hard-linked. */
  public boolean immutable() {
    return immutable;
  }

  /** A hash of the content, wherever the tree is and whatever was built in it. */
  String identity() {
    return identity;
  }

  /** The hash of each source file. */
  public SortedMap<String, String> files() {
    return Manifest.parse(manifest);
  }

  private static void requireKernel(Path root, Path named) {
    for (String landmark : LANDMARKS) {
      if (!Files.isRegularFile(root.resolve(landmark))) {
        throw OzzException.badInput(
            "%s is not a Linux source tree: %s. Name the folder that holds Kconfig."
                .formatted(named, Files.exists(root) ? "it has no " + landmark : "no such folder"));
      }
    }
  }

  private static SourceTree unpack(Path archive, BoundedCache cache) throws IOException {
    String key =
        Hash.of(
            String.valueOf(archive.getFileName()),
            Long.toString(Files.size(archive)),
            Files.getLastModifiedTime(archive).toString());
    Path entry = cache.entry("source", key, "the source", dir -> unpack(archive, dir, cache));
    return new SourceTree(entry.resolve("tree"), true, entry);
  }

  private static void unpack(Path archive, Path entry, BoundedCache cache) throws IOException {
    if (archive.toString().endsWith(".xz")) {
      Tools.require("xz");
    }
    cache.progress().note("Unpacking " + archive);
    Path tree = Files.createDirectory(entry.resolve("tree"));
    Command.Result result =
        Command.of("tar", "--no-same-owner", "--strip-components=1", "-xf", archive.toString())
            .env("XZ_OPT", "-T0")
            .in(tree)
            .run();
    if (!result.ok()) {
      throw BuildFailure.of("cannot unpack " + archive, result.tail(), true, "Check the archive.");
    }
    requireKernel(tree, archive);
    record(tree, SourceListing.of(tree), entry);
  }

  /** Hashes again only the files whose size or times changed since the last run. */
  private static SourceTree index(Path root, BoundedCache cache) throws IOException {
    try (Cache.Workspace index = cache.workspace("index", Hash.of(root.toString()), "the source")) {
      SourceListing listing = SourceListing.of(root);
      Path seen = index.dir().resolve(LISTING);
      if (!new String(Manifest.read(seen), UTF_8).equals(listing.hash())) {
        cache.progress().status("Reading " + root);
        FileTrees.delete(seen);
        record(root, listing, index.dir());
        AtomicFiles.write(seen, listing.hash());
      }
      return new SourceTree(root, false, index.dir());
    }
  }

  private static void record(Path root, SourceListing listing, Path index) throws IOException {
    SortedMap<String, String> stamps = listing.stamps();
    SortedMap<String, String> oldStamps = Manifest.parse(Manifest.read(index.resolve(STAMPS)));
    SortedMap<String, String> hashes = Manifest.parse(Manifest.read(index.resolve(MANIFEST)));
    hashes.keySet().retainAll(stamps.keySet());
    List<String> changed =
        stamps.entrySet().stream()
            .filter(file -> !file.getValue().equals(oldStamps.get(file.getKey())))
            .map(file -> file.getKey())
            .toList();
    List<String> fresh = changed.parallelStream().map(root::resolve).map(Manifest::hash).toList();
    for (int i = 0; i < changed.size(); i++) {
      hashes.put(changed.get(i), fresh.get(i));
    }
    byte[] manifest = Manifest.format(hashes);
    // The stamps vouch for the hashes, so a kill must not leave one without the other.
    FileTrees.delete(index.resolve(STAMPS));
    AtomicFiles.write(index.resolve(MANIFEST), manifest);
    AtomicFiles.write(index.resolve(IDENTITY), Hash.of(manifest));
    AtomicFiles.write(index.resolve(STAMPS), Manifest.format(stamps));
  }
}
