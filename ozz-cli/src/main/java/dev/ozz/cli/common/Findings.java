package dev.ozz.cli.common;

import dev.ozz.core.base.OzzException;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.Verdict;
import dev.ozz.core.workdir.FindingFolder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * Findings as they were read for a report. One damaged finding must not hide the others.
 *
 * @param readable missing barriers first, and flaky crashes last
 * @param problems why each of the others could not be read
 */
public record Findings(List<Entry> readable, List<String> problems) {
  private static final List<Verdict> ORDER =
      List.of(Verdict.REORDERING, Verdict.RACE, Verdict.SEQUENTIAL, Verdict.FLAKY);

  /** A folder and what it held. */
  public record Entry(FindingFolder folder, FullFinding full) {
    public Finding finding() {
      return full.finding();
    }

    /** The folder's name, which is the finding's id unless someone renamed it. */
    public String name() {
      return String.valueOf(folder.dir().getFileName());
    }
  }

  public static Findings read(
      List<FindingFolder> folders, Function<FindingFolder, FullFinding> reader) {
    List<Entry> readable = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (FindingFolder folder : folders) {
      try {
        readable.add(new Entry(folder, reader.apply(folder)));
      } catch (OzzException e) {
        problems.add(String.valueOf(e.getMessage()));
      }
    }
    readable.sort(Comparator.comparing(entry -> ORDER.indexOf(entry.finding().verdict())));
    return new Findings(readable, problems);
  }

  public long count(Verdict verdict) {
    return readable.stream().filter(entry -> entry.finding().verdict() == verdict).count();
  }
}
