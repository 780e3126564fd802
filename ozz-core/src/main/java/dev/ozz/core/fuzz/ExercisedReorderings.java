package dev.ozz.core.fuzz;

import dev.ozz.core.base.FileTrees;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.vm.TestReport;
import dev.ozz.core.workdir.ContentFolder;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongCollection;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The reorderings that have really run on this kernel, in any program and any guest. */
final class ExercisedReorderings {
  /** A reordering that the runtime refuses, or that nobody sees, gets this many pairs. */
  private static final int MAX_ATTEMPTS = 3;

  private static final int MANY_FILES = 200;
  private static final Pattern KEY = Pattern.compile("\\p{XDigit}{1,16}");

  private final AttemptTracker ledger = new AttemptTracker(MAX_ATTEMPTS);
  private final ContentFolder folder;
  private final Set<Path> known = new HashSet<>();
  private final LongList unsaved = new LongArrayList();

  ExercisedReorderings(ContentFolder folder) {
    this.folder = folder;
  }

  /** Reads the files that it has not seen, whoever wrote them. */
  synchronized void load(Consumer<Path> onCorrupt) {
    List<Path> files = folder.files();
    for (Path file : files) {
      if (known.add(file)) {
        folder.read(file).ifPresent(text -> load(file, text, onCorrupt));
      }
    }
    if (files.size() > MANY_FILES) {
      merge(files);
    }
  }

  private void load(Path file, String text, Consumer<Path> onCorrupt) {
    List<String> lines = text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    if (lines.isEmpty() || !lines.stream().allMatch(KEY.asMatchPredicate())) {
      onCorrupt.accept(file);
      return;
    }
    ledger.finish(
        LongArrayList.toList(lines.stream().mapToLong(line -> Long.parseUnsignedLong(line, 16))));
  }

  /** The new file is there before the old ones go, so no reader misses a key. */
  private void merge(List<Path> files) {
    Path merged = write(ledger.done());
    for (Path file : files) {
      if (!file.equals(merged)) {
        FileTrees.delete(file);
        known.remove(file);
      }
    }
  }

  synchronized void save() {
    if (!unsaved.isEmpty()) {
      write(unsaved);
      unsaved.clear();
    }
  }

  private Path write(LongCollection keys) {
    Path file =
        folder.add(
            keys.longStream()
                .mapToObj(Long::toHexString)
                .collect(Collectors.joining("\n", "", "\n")));
    known.add(file);
    return file;
  }

  boolean isNew(Hint hint) {
    return hint.keys().anyMatch(ledger::isOpen);
  }

  void attempt(List<Hint> hints) {
    ledger.attempt(LongOpenHashSet.toSet(hints.stream().flatMapToLong(Hint::keys)));
  }

  /** Marks those of the hint's reorderings that took effect, and says whether any was new. */
  synchronized boolean record(Hint hint, TestReport report) {
    LongSet seen =
        LongOpenHashSet.toSet(report.observed().stream().mapToLong(TestReport.Reordering::site));
    LongList keys =
        LongArrayList.toList(
            hint.reordered().stream()
                .filter(one -> seen.contains(one.access().site()))
                .mapToLong(hint::keyOf));
    return unsaved.addAll(ledger.finish(keys));
  }
}
