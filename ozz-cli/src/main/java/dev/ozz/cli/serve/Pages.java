package dev.ozz.cli.serve;

import dev.ozz.cli.common.Findings;
import dev.ozz.cli.html.FindingCard;
import dev.ozz.cli.html.Templates;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.journal.History;
import dev.ozz.core.journal.OwnFiles;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.workdir.FindingFolder;
import dev.ozz.core.workdir.Workdir;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The dashboard's pages. An address is only ever looked up in a list, and never opens a file. */
final class Pages {
  private static final String FINDINGS = "/findings/";
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final String SCRIPT = "text/javascript";
  private static final Map<String, Asset> ASSETS =
      Map.of(
          "/ozz.css", new Asset("text/css", "ozz.css"),
          "/live.js", new Asset(SCRIPT, "live.js"),
          "/charts.js", new Asset(SCRIPT, "charts.js"),
          "/filter.js", new Asset(SCRIPT, "filter.js"),
          "/icon.svg", new Asset("image/svg+xml", "icon.svg"),
          "/uplot.js", new Asset(SCRIPT, UPLOT + "uPlot.iife.min.js"),
          "/uplot.css", new Asset("text/css", UPLOT + "uPlot.min.css"));

  private final Workdir workdir;
  private final History history;

  private record Asset(String type, String resource) {}

  private record Frame(String title, String root, List<String> problems, String content) {}

  Pages(Workdir workdir) {
    this.workdir = workdir;
    this.history = new History(workdir);
  }

  Response at(String path) {
    Asset asset = ASSETS.get(path);
    if (asset != null) {
      return Response.ok(asset.type(), Templates.resource(asset.resource()));
    }
    Findings findings = Findings.read(workdir.findings(), this::readOwn);
    List<String> problems = new ArrayList<>(findings.problems());
    SourceTexts sources = new SourceTexts(history, problems::add);
    List<FindingCard> cards =
        findings.readable().stream()
            .map(entry -> new FindingCard(entry, frame -> sources.linkTo(frame, entry.finding())))
            .toList();
    if (path.equals("/")) {
      Overview view =
          Overview.of(
              history.runs(problems::add), findings, cards, sources.latest(), Instant.now());
      return page("Overview", problems, "overview", view);
    }
    if (path.equals("/source")) {
      return page("Source", problems, "files", Map.of("files", FileRow.of(sources.latest())));
    }
    return sources
        .at(path, cards)
        .map(view -> page(view.row().file(), List.of(), "source", view))
        .or(() -> finding(path, cards))
        .orElseGet(() -> error(404, "There is no such page in this work directory."));
  }

  /** A page that says what went wrong, and leads back. */
  Response error(int status, String why) {
    return new Response(
        status,
        "text/html",
        page("Error " + status, List.of(), "error", Map.of("why", why)).body());
  }

  private Optional<Response> finding(String path, List<FindingCard> cards) {
    return cards.stream()
        .filter(card -> path.equals(FINDINGS + card.name()))
        .findFirst()
        .map(card -> page(card.finding().title(), List.of(), "finding", card));
  }

  private Response page(String title, List<String> problems, String template, Object view) {
    Frame frame =
        new Frame(title, workdir.root().toString(), problems, Templates.render(template, view));
    return Response.ok("text/html", Templates.render("frame", frame));
  }

  private FullFinding readOwn(FindingFolder folder) {
    FileTrees.children(OwnFiles.require(workdir, folder.dir()))
        .forEach(file -> OwnFiles.require(workdir, file));
    return folder.read();
  }
}
