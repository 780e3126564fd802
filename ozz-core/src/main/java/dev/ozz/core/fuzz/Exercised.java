package dev.ozz.core.fuzz;

import dev.ozz.core.base.UserFiles;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.vm.TestReport;
import dev.ozz.core.workdir.ContentFolder;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The reorderings that have really run on this kernel, in any program and any guest. */
final class Exercised {
  /** A reordering that the runtime refuses, or that nobody sees, gets this many pairs. */
  private static final int MAX_ATTEMPTS = 3;

  private static final int MAX_FILE_BYTES = 256 << 20;
  private static final Pattern KEY = Pattern.compile("\\p{XDigit}{1,16}");

  private final Ledger ledger = new Ledger(MAX_ATTEMPTS);
  private final ContentFolder folder;
  private final LongList unsaved = new LongArrayList();

  Exercised(ContentFolder folder) {
    this.folder = folder;
  }

  void load() {
    for (Path file : folder.files()) {
      ledger.finish(
          LongArrayList.toList(
              UserFiles.read(file, "list of reorderings", MAX_FILE_BYTES)
                  .lines()
                  .filter(KEY.asMatchPredicate())
                  .mapToLong(line -> Long.parseUnsignedLong(line, 16))));
    }
  }

  synchronized void save() {
    if (!unsaved.isEmpty()) {
      folder.add(
          unsaved
              .longStream()
              .mapToObj(Long::toHexString)
              .collect(Collectors.joining("\n", "", "\n")));
      unsaved.clear();
    }
  }

  boolean isNew(Hint hint) {
    return hint.reordered().stream().anyMatch(one -> ledger.isOpen(hint.keyOf(one)));
  }

  void attempt(List<Hint> hints) {
    LongSet keys = new LongOpenHashSet();
    hints.forEach(hint -> hint.reordered().forEach(one -> keys.add(hint.keyOf(one))));
    ledger.attempt(keys);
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
