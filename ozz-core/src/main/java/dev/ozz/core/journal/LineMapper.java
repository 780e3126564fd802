package dev.ozz.core.journal;

import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import dev.ozz.core.source.SourceFiles;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns site ids into source lines, and keeps a copy of each file that they name. */
final class LineMapper {
  private final SiteTable sites;
  private final SourceFiles sources;
  private final JournalFiles files;
  private final Map<String, Optional<String>> kept = new HashMap<>();
  private Map<String, BitSet> instrumented = Map.of();

  LineMapper(SiteTable sites, SourceFiles sources, JournalFiles files) {
    this.sites = sites;
    this.sources = sources;
    this.files = files;
  }

  List<FileLines> map(SiteMarks marks) {
    if (instrumented.isEmpty()) {
      instrumented = byFile(sites.stream().flatMap(LineMapper::linesOf));
    }
    // Read first, so that a site which is reordered meanwhile cannot be missing from the reached.
    Map<String, BitSet> reordered = byFile(known(marks.reordered()).map(Site::written));
    Map<String, BitSet> covered = byFile(known(marks.reached()).flatMap(LineMapper::linesOf));
    List<FileLines> mapped = new ArrayList<>();
    for (String file : covered.keySet()) {
      kept.computeIfAbsent(file, name -> sources.lines(name).map(files::writeSource))
          .map(
              source ->
                  new FileLines(
                      file,
                      source,
                      numbers(instrumented, file),
                      numbers(covered, file),
                      numbers(reordered, file)))
          .ifPresent(mapped::add);
    }
    return mapped;
  }

  private Stream<Site> known(LongSet ids) {
    return ids.longStream().mapToObj(sites::find).flatMap(Optional::stream);
  }

  /** An access counts for each call that inlined it, but not for a header's helper. */
  private static Stream<Site.Frame> linesOf(Site site) {
    return site.frames().stream().dropWhile(frame -> !frame.equals(site.written()));
  }

  private static Map<String, BitSet> byFile(Stream<Site.Frame> frames) {
    Map<String, BitSet> lines = new TreeMap<>();
    frames
        .filter(frame -> frame.line() > 0)
        .forEach(
            frame -> lines.computeIfAbsent(frame.file(), file -> new BitSet()).set(frame.line()));
    return lines;
  }

  private static List<Integer> numbers(Map<String, BitSet> lines, String file) {
    return lines.getOrDefault(file, new BitSet()).stream().boxed().toList();
  }
}
