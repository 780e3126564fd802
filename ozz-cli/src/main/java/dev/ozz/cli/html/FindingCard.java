package dev.ozz.cli.html;

import dev.ozz.cli.common.Findings;
import dev.ozz.cli.common.UriPaths;
import dev.ozz.core.crash.Excerpt;
import dev.ozz.core.report.Blame;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.report.Finding;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.report.TextReport;
import dev.ozz.core.site.Site;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A finding as the templates see it. */
public final class FindingCard {
  private final Findings.Entry entry;
  private final Function<Site.Frame, String> links;

  /** A barrier to add. */
  public record Fix(String label, String barrier, String side, Place place) {}

  /** The two columns: the names of the calls, and what happens from top to bottom. */
  public record Diagram(String call0, String call1, List<Row> rows) {}

  /** A moment; a {@code gap} is where the barrier is missing. */
  public record Row(int cpu, boolean gap, String what, @Nullable Place place, String code) {}

  /** {@code links} gives the address of a source line's page, or an empty string. */
  public FindingCard(Findings.Entry entry, Function<Site.Frame, String> links) {
    this.entry = entry;
    this.links = links;
  }

  public String name() {
    return entry.name();
  }

  public String slug() {
    return UriPaths.encode(name());
  }

  public Finding finding() {
    return entry.finding();
  }

  public FullFinding full() {
    return entry.full();
  }

  public boolean weakened() {
    return finding().weakened();
  }

  public @Nullable String blame() {
    Blame blame = finding().blame();
    return blame == null ? null : blame.describe();
  }

  public List<Fix> fixes() {
    MissingBarrier missing = finding().reordering();
    return Stream.concat(
            Stream.ofNullable(missing).map(one -> fix("Missing", one)),
            Stream.ofNullable(missing == null ? null : missing.partner())
                .map(one -> fix("Partner", one)))
        .toList();
  }

  public @Nullable Diagram diagram() {
    List<String> calls =
        finding().threadNames().stream()
            .map(one -> one.deferred() ? one.describe().replace("`", "") : one.name())
            .toList();
    if (calls.size() != 2) {
      return null;
    }
    return new Diagram(
        calls.get(0), calls.get(1), finding().diagram().stream().map(this::row).toList());
  }

  public String hardware() {
    return finding().hardware().orElse("");
  }

  public String explanation() {
    return TextReport.explanation(finding());
  }

  public String stack() {
    return Excerpt.of(full().console());
  }

  public String replay() {
    return TextReport.replayCommand(entry.folder().dir());
  }

  private Fix fix(String label, MissingBarrier missing) {
    return new Fix(
        label,
        Objects.toString(missing.fix(), "a barrier"),
        missing.preposition(),
        Place.of(missing.barrier(), links));
  }

  private Row row(DiagramRow row) {
    Site.Frame place = row.place();
    return new Row(
        row.thread(),
        row.marksGap(),
        row.what(),
        place == null ? null : Place.of(place, links),
        Objects.toString(row.source(), ""));
  }
}
