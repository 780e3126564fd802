package dev.ozz.core.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.ozz.core.base.Command;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.base.OzzException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Applies one patch with {@code git apply}, to copies of the files that it names. */
final class GitApply {
  /** Those of git, of {@code --no-prefix}, and of a repository that holds a module further down. */
  private static final List<Integer> STRIP_LEVELS =
      Stream.concat(Stream.of(1, 0), IntStream.rangeClosed(2, 21).boxed()).toList();

  private static final int FOUND = 1000;

  private final Patch patch;
  private final List<Overlay> layers;
  private final Path scratch;

  /** How closely a hunk's context has to match. */
  enum Fit {
    EXACT,
    LOOSE
  }

  /** A patch that does not fit. */
  static final class Misfit extends Exception {
    private static final long serialVersionUID = 1L;

    Misfit(String reason) {
      super(reason);
    }
  }

  /**
   * One way to read the patch's paths.
   *
   * @param owners the layer that each path belongs to
   * @param score how well the paths match what is there
   */
  private record Placement(int level, Map<String, Integer> owners, int score) {}

  /** {@code layers} are the kernel's files, and then each module's. */
  GitApply(Patch patch, List<Overlay> layers, Path scratch) {
    this.patch = patch;
    this.layers = layers;
    this.scratch = scratch;
  }

  List<Overlay> run(Fit fit) throws IOException, Misfit {
    // Mailers and editors drop the space before a line of context.
    Files.writeString(scratch.resolve("diff"), patch.diff().replace("\n\t", "\n \t"), ISO_8859_1);
    List<String> reasons = new ArrayList<>();
    for (Placement placement : bestPlacements()) {
      Path tree = copyFiles(placement);
      List<String> output = new ArrayList<>();
      String[] flags =
          fit == Fit.EXACT
              ? new String[] {"--verbose"}
              : new String[] {"--verbose", "-C1", "--unidiff-zero", "--ignore-whitespace"};
      if (git(tree, placement.level(), patch.reverse(), flags).onLine(output::add).run().ok()) {
        return changedLayers(tree, placement);
      }
      output.removeIf(line -> line.matches("Checking patch .*|Hunk #.*|Context reduced .*"));
      reasons.add(String.join("\n", output));
    }
    throw new Misfit(patch.name() + ":\n" + reasons.get(0));
  }

  private List<Placement> bestPlacements() {
    List<Placement> placements = new ArrayList<>();
    for (int level : STRIP_LEVELS) {
      Optional<Set<String>> paths = pathsAt(level);
      if (paths.isEmpty()) {
        continue;
      }
      // A module's own Makefile is meant before the kernel's.
      for (int home = layers.size() - 1; home >= (level > 1 ? 1 : 0); home--) {
        placements.add(place(level, paths.get(), home));
      }
      int needed = paths.get().size() * FOUND;
      if (placements.stream().anyMatch(one -> one.score() >= needed)
          || (level == 0 && layers.size() == 1)) {
        break;
      }
    }
    if (placements.isEmpty()) {
      throw unreadable();
    }
    int best = placements.stream().mapToInt(Placement::score).max().orElseThrow();
    return placements.stream().filter(one -> one.score() == best).toList();
  }

  /**
   * A path belongs to the layer that has the file, or else its folder, and to home among equals.
   */
  private Placement place(int level, Set<String> paths, int home) {
    Map<String, Integer> owners = new TreeMap<>();
    int score = 0;
    for (String path : paths) {
      int owner = home;
      for (int layer = level > 1 ? 1 : 0; layer < layers.size(); layer++) {
        owner = match(layer, path) > match(owner, path) ? layer : owner;
      }
      owners.put(path, owner);
      score += match(owner, path) + (owner == home && match(owner, path) == FOUND ? 1 : 0);
    }
    return new Placement(level, owners, score);
  }

  private int match(int layer, String path) {
    Overlay files = layers.get(layer);
    return files.bytes(path).isPresent() ? FOUND : files.foldersOf(path);
  }

  /** Git names a renamed file's new path, and its old one when it reads the patch backwards. */
  private Optional<Set<String>> pathsAt(int level) {
    Set<String> paths = new TreeSet<>();
    for (boolean reverse : List.of(false, true)) {
      StringBuilder output = new StringBuilder();
      if (!git(scratch, level, reverse, "--numstat", "-z")
          .onLine(line -> output.append(line).append('\n'))
          .run()
          .ok()) {
        return Optional.empty();
      }
      Pattern.compile("(?:\\d+|-)\t(?:\\d+|-)\t([^\\x00]*)\\x00")
          .matcher(output)
          .results()
          .forEach(entry -> paths.add(entry.group(1).replaceFirst("^(\\./)+", "")));
    }
    for (String path : paths) {
      if (!SourceFolder.staysInside(path)) {
        if (level == 1) {
          throw refusal("the path " + path + " is outside the source");
        }
        return Optional.empty();
      }
    }
    return Optional.of(paths);
  }

  private Path copyFiles(Placement placement) throws IOException {
    Path tree = scratch.resolve("tree");
    FileTrees.delete(tree);
    Files.createDirectory(tree);
    for (Map.Entry<String, Integer> file : placement.owners().entrySet()) {
      Optional<byte[]> content = layers.get(file.getValue()).bytes(file.getKey());
      if (content.isPresent()) {
        FileTrees.createParent(tree.resolve(file.getKey()));
        Files.write(tree.resolve(file.getKey()), content.get());
      }
    }
    return tree;
  }

  private List<Overlay> changedLayers(Path tree, Placement placement) {
    List<Overlay> changed = new ArrayList<>();
    SourceFolder result = new SourceFolder(tree);
    for (int layer = 0; layer < layers.size(); layer++) {
      Map<String, Optional<byte[]>> contents = new HashMap<>();
      for (Map.Entry<String, Integer> file : placement.owners().entrySet()) {
        if (file.getValue() == layer) {
          contents.put(file.getKey(), result.bytes(file.getKey()));
        }
      }
      changed.add(layers.get(layer).with(contents));
    }
    return changed;
  }

  /** A new symbolic link becomes a plain file, so that nothing can lead out of the source. */
  private Command git(Path folder, int level, boolean reverse, String... flags) {
    List<String> words =
        new ArrayList<>(
            List.of("-c", "core.symlinks=false", "apply", "--whitespace=nowarn", "-p" + level));
    words.addAll(List.of(flags));
    words.add(reverse ? "--reverse" : "--no-reverse");
    words.add(scratch.resolve("diff").toString());
    return Git.in(folder, words.toArray(String[]::new));
  }

  private OzzException unreadable() {
    return refusal(
        String.join(" ", git(scratch, 1, false, "--numstat").run().tail())
            .replaceFirst("^\\w+: ", ""));
  }

  private OzzException refusal(String cause) {
    return OzzException.badInput(
        "cannot read the patch %s: %s. Export it again with `git format-patch`."
            .formatted(patch.name(), cause));
  }
}
