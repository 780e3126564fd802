package dev.ozz.cli.serve;

import dev.ozz.cli.html.FindingCard;
import dev.ozz.core.journal.FileLines;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A source file with what became of each line.
 *
 * @param earlier whether a later run had another text
 * @param jumps the reordered lines
 */
record SourceView(FileRow row, boolean earlier, List<Integer> jumps, List<Line> lines) {
  /** {@code state} is empty for a line without an access. */
  record Line(int number, String state, String text, List<Note> before, List<Note> after) {}

  record Note(String barrier, String title, String slug) {}

  static SourceView of(
      FileLines file, boolean earlier, List<String> text, List<FindingCard> findings) {
    Map<Integer, String> states = new HashMap<>();
    file.instrumented().forEach(line -> states.put(line, "unreached"));
    file.covered().forEach(line -> states.put(line, "covered"));
    file.reordered().forEach(line -> states.put(line, "reordered"));
    List<Line> lines = new ArrayList<>();
    for (String line : text) {
      int number = lines.size() + 1;
      lines.add(
          new Line(
              number, states.getOrDefault(number, ""), line, new ArrayList<>(), new ArrayList<>()));
    }
    findings.forEach(card -> addNotes(card, file.file(), lines));
    return new SourceView(FileRow.of(file), earlier, file.reordered(), lines);
  }

  private static void addNotes(FindingCard card, String file, List<Line> lines) {
    for (FindingCard.Fix fix : card.fixes()) {
      int index = fix.place().line() - 1;
      if (fix.place().file().equals(file) && index >= 0 && index < lines.size()) {
        Line line = lines.get(index);
        (fix.side().equals("after") ? line.after() : line.before())
            .add(new Note(fix.barrier(), card.finding().title(), card.slug()));
      }
    }
  }
}
