package dev.ozz.core.journal;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.workdir.Workdir;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What all the runs in a work directory have written so far. A damaged file hides no other. */
public final class History {
  private final JournalFiles files;
  private final List<String> lineWarnings = new ArrayList<>();
  private List<String> linesRead = List.of();
  private SortedMap<String, List<FileLines>> lines = new TreeMap<>();

  public History(Workdir workdir) {
    files = new JournalFiles(workdir);
  }

  /** Oldest first. */
  public List<RunLog> runs(Consumer<String> warnings) {
    List<RunLog> runs = new ArrayList<>();
    readEach(files.list(JournalFiles.RUNS), RunLog.class, runs::add, warnings);
    return runs;
  }

  /**
   * By file name, each text that the file had in some run, the latest first. The logs are large, so
   * they are read again only on a change.
   */
  public synchronized SortedMap<String, List<FileLines>> lines(Consumer<String> warnings) {
    List<Path> logs = files.list(JournalFiles.LINES);
    List<String> stamps = logs.stream().map(History::stamp).toList();
    if (!stamps.equals(linesRead)) {
      SortedMap<String, List<FileLines>> merged = new TreeMap<>();
      lineWarnings.clear();
      readEach(
          logs,
          LineLog.class,
          log ->
              log.files()
                  .forEach(
                      one ->
                          putFirst(
                              one,
                              merged.computeIfAbsent(one.file(), unused -> new ArrayList<>()))),
          lineWarnings::add);
      lines = merged;
      linesRead = stamps;
    }
    lineWarnings.forEach(warnings);
    return Collections.unmodifiableSortedMap(lines);
  }

  /** The file's text, as it was built. */
  public List<String> source(FileLines file) {
    return files.readSource(file.source());
  }

  private static void putFirst(FileLines later, List<FileLines> texts) {
    Optional<FileLines> same =
        texts.stream().filter(one -> one.source().equals(later.source())).findFirst();
    same.ifPresent(texts::remove);
    texts.add(0, same.map(later::plus).orElse(later));
  }

  private <T> void readEach(
      List<Path> logs, Class<T> type, Consumer<T> use, Consumer<String> warnings) {
    for (Path log : logs) {
      try {
        use.accept(files.read(log, type));
      } catch (OzzException e) {
        warnings.accept(String.valueOf(e.getMessage()));
      }
    }
  }

  private static String stamp(Path file) {
    return file + " " + file.toFile().lastModified() + " " + file.toFile().length();
  }
}
