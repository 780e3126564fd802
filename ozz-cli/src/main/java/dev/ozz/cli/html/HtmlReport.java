package dev.ozz.cli.html;

import dev.ozz.cli.common.Findings;
import java.util.Base64;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/** Findings as one page that needs no other file, runs no script and loads nothing. */
public final class HtmlReport {
  private record View(
      String style, String styleHash, List<FindingCard> cards, int count, List<String> problems) {}

  private HtmlReport() {}

  public static String render(Findings findings) {
    String style = Templates.resource("ozz.css");
    String hash = Base64.getEncoder().encodeToString(DigestUtils.sha256(style));
    List<FindingCard> cards =
        findings.readable().stream().map(entry -> new FindingCard(entry, frame -> "")).toList();
    return Templates.render(
        "report", new View(style, hash, cards, cards.size(), findings.problems()));
  }
}
