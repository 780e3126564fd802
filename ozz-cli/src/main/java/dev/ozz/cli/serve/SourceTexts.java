package dev.ozz.cli.serve;

import dev.ozz.cli.common.UriPaths;
import dev.ozz.cli.html.FindingCard;
import dev.ozz.core.base.OzzException;
import dev.ozz.core.journal.FileLines;
import dev.ozz.core.journal.History;
import dev.ozz.core.report.DiagramRow;
import dev.ozz.core.report.Finding;
import dev.ozz.core.site.Site;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The source files that runs have reached, each with every text that it had. */
final class SourceTexts {
  /** A text's hash and its file's name follow. */
  private static final String EARLIER = "/earlier/";

  private final History history;
  private final Map<String, List<FileLines>> texts;
  private final Map<String, List<String>> read = new HashMap<>();

  SourceTexts(History history, Consumer<String> warnings) {
    this.history = history;
    this.texts = history.lines(warnings);
  }

  List<FileLines> latest() {
    return texts.values().stream().map(all -> all.get(0)).toList();
  }

  /** The page at this address. */
  Optional<SourceView> at(String path, List<FindingCard> cards) {
    return texts.values().stream()
        .flatMap(List::stream)
        .filter(
            text ->
                path.equals(prefixOf(text) + text.file())
                    || path.equals(permanentPrefixOf(text) + text.file()))
        .findFirst()
        .map(
            text ->
                SourceView.of(
                    text,
                    !isLatest(text),
                    linesOf(text),
                    cards.stream().filter(card -> fits(card.finding(), text)).toList()));
  }

  /**
   * The address of a finding's line in the text that it was found in, or nothing if no run had
   * that.
   */
  String linkTo(Site.Frame frame, Finding finding) {
    return texts.getOrDefault(frame.file(), List.of()).stream()
        .filter(text -> fits(finding, text))
        .findFirst()
        .map(text -> prefixOf(text) + UriPaths.encode(text.file()) + "#L" + frame.line())
        .orElse("");
  }

  private boolean fits(Finding finding, FileLines text) {
    List<DiagramRow> quotes =
        finding.diagram().stream().filter(row -> row.quotes(text.file())).toList();
    try {
      return quotes.isEmpty()
          ? texts.getOrDefault(text.file(), List.of()).size() == 1
          : quotes.stream().allMatch(row -> row.agreesWith(text.file(), linesOf(text)));
    } catch (OzzException unreadable) {
      // The text's own page says what is wrong with it.
      return false;
    }
  }

  private List<String> linesOf(FileLines text) {
    return read.computeIfAbsent(text.source(), unused -> history.source(text));
  }

  private boolean isLatest(FileLines text) {
    return texts.getOrDefault(text.file(), List.of()).indexOf(text) == 0;
  }

  private String prefixOf(FileLines text) {
    return isLatest(text) ? FileRow.PREFIX : permanentPrefixOf(text);
  }

  private static String permanentPrefixOf(FileLines text) {
    return EARLIER + text.source() + "/";
  }
}
