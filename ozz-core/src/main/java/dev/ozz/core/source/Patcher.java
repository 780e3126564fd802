package dev.ozz.core.source;

import dev.ozz.core.base.Cache;
import dev.ozz.core.base.Command;
import dev.ozz.core.base.Hash;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.base.Progress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Applies series of patches to layers of files: the kernel's first, and then each module's. */
public final class Patcher {
  /** For each run of changed lines: its start and length in the old file, and in the new one. */
  private static final String RUN_FORMAT = "%df %dn %dF %dN\n";

  private final Cache cache;
  private final Progress progress;
  private final PatchReader reader;

  /** Each patch is read once: it may be a pipe, or be edited while ozz runs. */
  private final Map<String, List<Patch>> byName = new ConcurrentHashMap<>();

  /** {@code tree} is where commits are looked up. */
  public Patcher(SourceTree tree, Cache cache, Progress progress) {
    this.cache = cache;
    this.progress = progress;
    this.reader = new PatchReader(tree.root(), cache, progress);
  }

  /**
   * A file or folder by its absolute path, a quilt series by its folder's, and a commit or a range
   * as it is.
   */
  public static String nameOf(String argument) {
    Path path = Path.of(argument).toAbsolutePath().normalize();
    if (!Files.exists(path)) {
      return argument;
    }
    return String.valueOf(PatchReader.isQuiltSeries(path) ? path.getParent() : path);
  }

  private sealed interface Outcome {}

  private record Applied(List<Overlay> layers) implements Outcome {}

  private record Failed(String reason) implements Outcome {}

  public List<Overlay> apply(List<Overlay> layers, String argument) {
    return change(layers, read(argument), "--apply " + argument, "applied");
  }

  public List<Overlay> revert(List<Overlay> layers, String argument) {
    return change(layers, Patch.reversed(read(argument)), "--revert " + argument, "reverted");
  }

  /** What a series that {@code layers} already hold changed, in their line numbers. */
  public List<ChangedLines> changesOf(List<Overlay> layers, String argument) {
    List<Patch> undo = Patch.reversed(read(argument));
    Outcome before = run(layers, undo, GitApply.Fit.EXACT);
    if (before instanceof Failed
        && run(layers, Patch.reversed(undo), GitApply.Fit.EXACT) instanceof Failed) {
      before = run(layers, undo, GitApply.Fit.LOOSE);
    }
    if (!(before instanceof Applied base)) {
      throw OzzException.badInput(
          "the source does not hold %s. Add `--apply %s`, or name a tree that has it."
              .formatted(argument, argument));
    }
    return changesBetween(base.layers(), layers);
  }

  /** How two patched forms of the same files differ, in the line numbers of the second. */
  public List<ChangedLines> changesBetween(List<Overlay> before, List<Overlay> after) {
    List<ChangedLines> changes = new ArrayList<>();
    for (int layer = 0; layer < after.size(); layer++) {
      Overlay old = before.get(layer);
      Overlay now = after.get(layer);
      Set<String> files = new TreeSet<>(old.changes().keySet());
      files.addAll(now.changes().keySet());
      for (String file : files) {
        now.bytes(file)
            .ifPresent(
                content ->
                    changes.addAll(compare(file, old.bytes(file).orElse(new byte[0]), content)));
      }
    }
    return changes;
  }

  /** Names a series by what it changes, whatever its path, its prose and its line numbers are. */
  public String idOf(String argument) {
    Hash hash = new Hash();
    read(argument).stream().flatMap(Patch::essence).forEach(hash::add);
    return hash.hex();
  }

  private List<Patch> read(String argument) {
    String name = nameOf(argument);
    return byName.computeIfAbsent(
        name, unused -> reader.read(Files.isDirectory(Path.of(name)) ? name : argument));
  }

  /** An exact fit either way counts for more than a loose one, which could apply a patch twice. */
  private List<Overlay> change(List<Overlay> layers, List<Patch> series, String flag, String done) {
    List<String> reasons = new ArrayList<>();
    for (GitApply.Fit fit : GitApply.Fit.values()) {
      Outcome outcome = run(layers, series, fit);
      if (outcome instanceof Applied applied) {
        if (fit == GitApply.Fit.LOOSE) {
          progress.note("warning: " + flag + " fits only loosely: some of its context differs");
        }
        return applied.layers();
      }
      reasons.add(((Failed) outcome).reason());
      if (run(layers, Patch.reversed(series), fit) instanceof Applied) {
        throw OzzException.badInput(
            "%s: it is already %s in this source. Leave the flag out.".formatted(flag, done));
      }
    }
    throw OzzException.badInput(
        "%s does not fit this source.\n%s\nRebase the patch, or name its tree with --source."
            .formatted(flag, reasons.get(reasons.size() - 1).stripTrailing()));
  }

  private Outcome run(List<Overlay> layers, List<Patch> series, GitApply.Fit fit) {
    try (Cache.Workspace scratch = cache.scratch()) {
      List<Overlay> current = layers;
      for (Patch patch : series) {
        current = new GitApply(patch, current, scratch.dir()).run(fit);
      }
      return new Applied(current);
    } catch (GitApply.Misfit e) {
      return new Failed(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Compares afresh, because later patches of a series move the lines of earlier ones. */
  private List<ChangedLines> compare(String file, byte[] before, byte[] after) {
    List<String> runs = new ArrayList<>();
    try (Cache.Workspace scratch = cache.scratch()) {
      Files.write(scratch.dir().resolve("old"), before);
      Files.write(scratch.dir().resolve("new"), after);
      Command.of(
              "diff",
              "--text",
              "--unchanged-group-format=",
              "--old-group-format=" + RUN_FORMAT,
              "--new-group-format=" + RUN_FORMAT,
              "--changed-group-format=" + RUN_FORMAT,
              "old",
              "new")
          .in(scratch.dir())
          .onLine(runs::add)
          .run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> old = SourceFolder.lines(before);
    return runs.stream()
        .map(run -> Stream.of(run.split(" ", -1)).mapToInt(Integer::parseInt).toArray())
        .map(at -> new ChangedLines(file, at[2], at[3], old.subList(at[0] - 1, at[0] - 1 + at[1])))
        .toList();
  }
}
