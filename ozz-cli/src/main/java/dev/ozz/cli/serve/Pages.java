package dev.ozz.cli.serve;

import dev.ozz.cli.common.Findings;
import dev.ozz.cli.html.FindingCard;
import dev.ozz.cli.html.Templates;
import dev.ozz.core.base.FileTrees;
import dev.ozz.core.journal.FileLines;
import dev.ozz.core.journal.History;
import dev.ozz.core.journal.OwnFiles;
import dev.ozz.core.report.FullFinding;
import dev.ozz.core.site.Site;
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
  private static final Map<String, String> ASSETS =
      Map.of("/ozz.css", "text/css", "/live.js", "text/javascript", "/icon.svg", "image/svg+xml");
  private static final Response NOT_FOUND =
      Response.refusal(404, "There is no such page in this work directory.");

  private final Workdir workdir;
  private final History history;

  private record Frame(String title, String root, List<String> problems, String content) {}

  Pages(Workdir workdir) {
    this.workdir = workdir;
    this.history = new History(workdir);
  }

  Response at(String path) {
    String type = ASSETS.get(path);
    if (type != null) {
      return Response.ok(type, Templates.resource(path.substring(1)));
    }
    Findings findings = Findings.read(workdir.findings(), this::readOwn);
    List<String> problems = new ArrayList<>(findings.problems());
    Map<String, FileLines> lines = history.lines(problems::add);
    List<FindingCard> cards =
        findings.readable().stream()
            .map(entry -> new FindingCard(entry, frame -> linkTo(frame, lines)))
            .toList();
    if (path.equals("/")) {
      Overview view =
          Overview.of(history.runs(problems::add), findings, cards, lines.values(), Instant.now());
      return page("Overview", problems, "overview", view);
    }
    if (path.equals("/source")) {
      return page("Source", problems, "files", Map.of("files", FileRow.of(lines.values())));
    }
    Optional<Response> source =
        below(FileRow.PREFIX, path)
            .map(lines::get)
            .map(file -> SourceView.of(file, history.source(file), cards))
            .map(view -> page(view.row().file(), List.of(), "source", view));
    return source
        .or(() -> below(FINDINGS, path).flatMap(name -> finding(name, cards)))
        .orElse(NOT_FOUND);
  }

  private Optional<Response> finding(String name, List<FindingCard> cards) {
    return cards.stream()
        .filter(card -> card.name().equals(name))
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

  private static Optional<String> below(String prefix, String path) {
    return path.startsWith(prefix)
        ? Optional.of(path.substring(prefix.length()))
        : Optional.empty();
  }

  private static String linkTo(Site.Frame frame, Map<String, FileLines> lines) {
    return lines.containsKey(frame.file())
        ? FileRow.linkTo(frame.file()) + "#L" + frame.line()
        : "";
  }
}
