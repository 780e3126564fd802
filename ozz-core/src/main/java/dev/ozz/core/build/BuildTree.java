package dev.ozz.core.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ozz.core.base.AtomicFiles;
import dev.ozz.core.base.Cache;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.NativeSources;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.source.Manifest;
import dev.ozz.core.source.PatchedSource;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The locked copy in which kernels are compiled. It is brought in line with the wanted source file
 * by file, by content, so that make redoes only what differs from the last kernel built here.
 *
 * <p>A source file is replaced, never rewritten, because it may have hard links.
 */
final class BuildTree implements AutoCloseable {
  private static final String UNKNOWN = "?";

  private final Cache.Workspace workspace;
  private final PatchedSource source;
  private final Map<String, byte[]> written = new HashMap<>();
  private final Map<String, String> wanted;

  private BuildTree(Cache.Workspace workspace, PatchedSource source, NativeSources ozz) {
    this.workspace = workspace;
    this.source = source;
    wanted = source.tree().files();
    wanted.keySet().removeAll(source.changes().keySet());
    source.changes().forEach((name, content) -> content.ifPresent(bytes -> put(name, bytes)));
    putAll("kernel/ozz/", ozz.under("runtime"));
    putAll("kernel/ozz/", ozz.under("include"));
    putAll("ozz-overlay/", ozz.under("overlay"));
    put(Kbuild.WRAPPER, ozz.bytes(Kbuild.WRAPPER));
    String makefile = new String(source.bytes("kernel/Makefile").orElse(new byte[0]), UTF_8);
    put("kernel/Makefile", (makefile + "\nobj-y += ozz/\n").getBytes(UTF_8));
  }

  static BuildTree open(BuildContext context, PatchedSource source, String preset)
      throws IOException {
    Cache.Workspace workspace =
        context.entries().workspace("tree", key(context, source, preset), "a kernel");
    try {
      BuildTree tree = new BuildTree(workspace, source, context.kernel());
      context.progress().status("Copying the kernel source");
      tree.synchronize();
      return tree;
    } catch (IOException | RuntimeException e) {
      workspace.close();
      throw e;
    }
  }

  /** What make cannot see change, and what would leave no object the same. */
  private static String key(BuildContext context, PatchedSource source, String preset) {
    String version =
        source.lines("Makefile").orElse(List.of()).stream()
            .filter(line -> line.matches("(VERSION|PATCHLEVEL) =.*"))
            .collect(Collectors.joining());
    return Hash.of(
        version,
        preset,
        context.instrumentation(),
        context.kernel().under("overlay").names().toString(),
        context.kernel().text(Kbuild.WRAPPER));
  }

  Path dir() {
    return workspace.dir().resolve("linux");
  }

  /** Copies a file out of the tree, as a hard link if it is a source file. */
  void export(String name, Path folder) throws IOException {
    Path target = folder.resolve(name);
    FileTrees.createParent(target);
    if (!wanted.containsKey(name) || !link(dir().resolve(name), target)) {
      Files.copy(dir().resolve(name), target, LinkOption.NOFOLLOW_LINKS);
    }
  }

  /**
   * Marks the start of a make. If the last one was cut short, deletes what it may have half made.
   */
  void beginMake() throws IOException {
    if (Files.exists(makeMarker())) {
      for (String name : FileTrees.files(dir())) {
        Path file = dir().resolve(name);
        Path command = file.resolveSibling("." + file.getFileName() + ".cmd");
        // Kbuild records the command after the target is complete.
        if (!wanted.containsKey(name)
            && Files.exists(command)
            && Files.getLastModifiedTime(file).compareTo(Files.getLastModifiedTime(command)) > 0) {
          Files.delete(file);
        }
      }
    }
    AtomicFiles.write(makeMarker(), "");
  }

  void endMake() throws IOException {
    Files.delete(makeMarker());
  }

  @Override
  public void close() {
    workspace.close();
  }

  private Path makeMarker() {
    return workspace.dir().resolve("making");
  }

  private void putAll(String folder, NativeSources files) {
    files.names().forEach(name -> put(folder + name, files.bytes(name)));
  }

  private void put(String name, byte[] content) {
    written.put(name, content);
    wanted.put(name, Manifest.hash(content, isScript(content)));
  }

  /** Files in memory have no mode, so a script is known by its first line. */
  static void write(Path target, byte[] content) throws IOException {
    Files.write(target, content);
    if (isScript(content)) {
      Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwxr-xr-x"));
    }
  }

  private static boolean isScript(byte[] content) {
    return content.length > 1 && content[0] == '#' && content[1] == '!';
  }

  private void synchronize() throws IOException {
    Path stateFile = workspace.dir().resolve("synchronized");
    Map<String, String> state = Manifest.parse(Manifest.read(stateFile));
    Set<String> stale = new TreeSet<>(state.keySet());
    stale.addAll(wanted.keySet());
    stale.removeIf(name -> Objects.equals(state.get(name), wanted.get(name)));
    if (stale.isEmpty()) {
      return;
    }
    boolean fresh = state.isEmpty();
    if (fresh) {
      FileTrees.delete(dir());
    } else {
      stale.forEach(name -> state.put(name, UNKNOWN));
      AtomicFiles.write(stateFile, Manifest.format(state));
      stale.forEach(name -> FileTrees.delete(dir().resolve(name)));
    }
    stale.retainAll(wanted.keySet());
    for (String name : stale) {
      if (Thread.currentThread().isInterrupted()) {
        throw OzzException.interrupted(new InterruptedException());
      }
      install(name, fresh);
    }
    AtomicFiles.write(stateFile, Manifest.format(wanted));
  }

  /** A link keeps the file's old time, which would hide it from make in a tree that has objects. */
  private void install(String name, boolean mayLink) throws IOException {
    Path target = dir().resolve(name);
    Path original = source.tree().root().resolve(name);
    FileTrees.createParent(target);
    byte[] content = written.get(name);
    if (content != null) {
      write(target, content);
    } else if (!(mayLink && source.tree().immutable() && link(original, target))) {
      Files.copy(original, target, LinkOption.NOFOLLOW_LINKS);
      if (!Manifest.hash(target).equals(wanted.get(name))) {
        throw OzzException.badInput(original + " changed while ozz was reading it. Run again.");
      }
    }
  }

  /** Fails on a file system that has no hard links. */
  private static boolean link(Path original, Path target) throws IOException {
    try {
      Files.createLink(target, original);
      return true;
    } catch (FileSystemException e) {
      return false;
    }
  }
}
