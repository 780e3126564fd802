package dev.ozz.core.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies patches with GNU patch, one file at a time and away from the tree. */
public final class Patcher {
  private static final Pattern FAILED_HUNK = Pattern.compile("Hunk #(\\d+) FAILED.*");

  private final Cache cache;
  private final Progress progress;

  /** Each patch is read once: it may be a pipe, or be edited while ozz runs. */
  private final Map<String, List<Patch>> byName = new ConcurrentHashMap<>();

  public Patcher(Cache cache, Progress progress) {
    this.cache = cache;
    this.progress = progress;
  }

  /** A file or folder by its absolute path, and a commit or a range as it is. */
  public static String nameOf(String argument) {
    Path path = Path.of(argument);
    return Files.exists(path) ? path.toAbsolutePath().normalize().toString() : argument;
  }

  /** How closely a hunk's context has to match. */
  private enum Fit {
    EXACT,
    LOOSE;

    List<String> flags() {
      return this == EXACT ? List.of("--fuzz=0") : List.of("--fuzz=2", "--ignore-whitespace");
    }
  }

  private sealed interface Outcome {}

  private record Applied(PatchedSource source) implements Outcome {}

  private record Failed(String reason) implements Outcome {}

  public PatchedSource apply(PatchedSource source, String argument) {
    return change(source, read(source, argument), "--apply " + argument, "applied");
  }

  public PatchedSource revert(PatchedSource source, String argument) {
    return change(
        source, Patch.reversed(read(source, argument)), "--revert " + argument, "reverted");
  }

  /** What a series that {@code source} already holds changed, in {@code source}'s line numbers. */
  public List<ChangedLines> changesOf(PatchedSource source, String argument) {
    List<Patch> undo = Patch.reversed(read(source, argument));
    Outcome before = run(source, undo, Fit.EXACT);
    if (before instanceof Failed
        && run(source, Patch.reversed(undo), Fit.EXACT) instanceof Failed) {
      before = run(source, undo, Fit.LOOSE);
    }
    if (!(before instanceof Applied base)) {
      throw OzzException.badInput(
          "the source does not hold %s. Add `--apply %s`, or name a tree that has it."
              .formatted(argument, argument));
    }
    return changesBetween(base.source(), source);
  }

  /** How two patched forms of one tree differ, in the line numbers of the second. */
  public List<ChangedLines> changesBetween(PatchedSource before, PatchedSource after) {
    return Stream.of(before, after)
        .flatMap(source -> source.changes().keySet().stream())
        .distinct()
        .sorted()
        .filter(file -> after.bytes(file).isPresent())
        .flatMap(file -> compare(file, before, after).stream())
        .toList();
  }

  /** Names a series by what it changes, whatever its path, its prose and its line numbers are. */
  public String idOf(PatchedSource source, String argument) {
    Hash hash = new Hash();
    for (Patch patch : read(source, argument)) {
      for (FileDiff diff : patch.diffs()) {
        hash.add(diff.from()).add(diff.to());
        diff.hunks().stream()
            .flatMap(hunk -> hunk.lines().stream())
            .filter(line -> line.startsWith("+") || line.startsWith("-"))
            .forEach(hash::add);
      }
    }
    return hash.hex();
  }

  private List<Patch> read(PatchedSource source, String argument) {
    return byName.computeIfAbsent(
        nameOf(argument), name -> new PatchReader(source.tree().root()).read(argument));
  }

  /** An exact fit either way counts for more than a loose one, which could apply a patch twice. */
  private PatchedSource change(PatchedSource source, List<Patch> series, String flag, String done) {
    String reason = "";
    for (Fit fit : Fit.values()) {
      Outcome outcome = run(source, series, fit);
      if (outcome instanceof Applied applied) {
        if (fit == Fit.LOOSE) {
          progress.note("warning: " + flag + " fits only loosely: some of its context differs");
        }
        return applied.source();
      }
      reason = ((Failed) outcome).reason();
      if (run(source, Patch.reversed(series), fit) instanceof Applied) {
        throw OzzException.badInput(
            "%s: it is already %s in this source. Leave the flag out.".formatted(flag, done));
      }
    }
    throw OzzException.badInput(
        "%s does not fit this source.\n%s\nRebase the patch, or name its tree with --source."
            .formatted(flag, reason.stripTrailing()));
  }

  private Outcome run(PatchedSource source, List<Patch> series, Fit fit) {
    try (Cache.Workspace scratch = cache.scratch()) {
      PatchedSource current = source;
      for (Patch patch : series) {
        for (FileDiff diff : patch.diffs()) {
          Outcome outcome = run(current, diff, fit, scratch.dir());
          if (outcome instanceof Failed failed) {
            return new Failed(patch.name() + ": " + failed.reason());
          }
          current = ((Applied) outcome).source();
        }
      }
      return new Applied(current);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Outcome run(PatchedSource source, FileDiff diff, Fit fit, Path scratch)
      throws IOException {
    Optional<byte[]> old = source.bytes(diff.from());
    boolean creates = diff.from().equals(FileDiff.ABSENT);
    // `diff -N` marks a new file only by a hunk that starts at line 0.
    if (old.isEmpty() && !creates && diff.hunks().stream().noneMatch(h -> h.fromLine() == 0)) {
      return new Failed("the source has no file " + diff.from());
    }
    if (!diff.to().equals(diff.from()) && source.bytes(diff.to()).isPresent()) {
      return new Failed("the source already has the file " + diff.to());
    }
    Path file = Files.write(scratch.resolve("file"), old.orElse(new byte[0]));
    Optional<Failed> failed = diff.hunks().isEmpty() ? Optional.empty() : patch(diff, fit, scratch);
    if (failed.isPresent()) {
      return failed.get();
    }
    byte[] content = Files.readAllBytes(file);
    PatchedSource moved = creates ? source : source.without(diff.from());
    if (!diff.to().equals(FileDiff.ABSENT)) {
      return new Applied(moved.with(diff.to(), content));
    }
    return content.length == 0
        ? new Applied(moved)
        : new Failed(diff.from() + " has lines that the patch does not delete");
  }

  private static Optional<Failed> patch(FileDiff diff, Fit fit, Path scratch) throws IOException {
    String hunks = diff.hunks().stream().map(String::valueOf).collect(Collectors.joining());
    Files.writeString(scratch.resolve("diff"), "--- file\n+++ file\n" + hunks, ISO_8859_1);
    List<String> words = new ArrayList<>(List.of("patch", "--force", "--reject-file=-"));
    words.addAll(fit.flags());
    words.addAll(List.of("--no-backup-if-mismatch", "file", "diff"));
    List<String> output = new ArrayList<>();
    if (Command.of(words).in(scratch).onLine(output::add).run().ok()) {
      return Optional.empty();
    }
    return Optional.of(
        new Failed(
            output.stream()
                .map(FAILED_HUNK::matcher)
                .filter(Matcher::matches)
                .map(match -> Integer.parseInt(match.group(1)))
                .map(
                    n ->
                        "hunk %d of %s fails:\n%s"
                            .formatted(n, diff.from(), diff.hunks().get(n - 1)))
                .findFirst()
                .orElse(String.join("\n", output))));
  }

  /** Compares afresh, because later patches of a series move the lines of earlier ones. */
  private List<ChangedLines> compare(String file, PatchedSource before, PatchedSource after) {
    try (Cache.Workspace scratch = cache.scratch()) {
      Files.write(scratch.dir().resolve("old"), before.bytes(file).orElse(new byte[0]));
      Files.write(scratch.dir().resolve("new"), after.bytes(file).orElse(new byte[0]));
      List<String> output = new ArrayList<>();
      Command.of("diff", "--text", "-U0", "old", "new").in(scratch.dir()).onLine(output::add).run();
      return DiffParser.parse(file, String.join("\n", output), path -> true).stream()
          .flatMap(diff -> diff.hunks().stream())
          .map(hunk -> hunk.changedLines(file))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
