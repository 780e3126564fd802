package dev.ozz.cli.html;

import dev.ozz.core.site.Site;
import java.util.function.Function;

/**
 * A source line on a page.
 *
 * @param link empty if there is no page to show it
 */
public record Place(String function, String file, int line, String link) {
  static Place of(Site.Frame frame, Function<Site.Frame, String> links) {
    return new Place(frame.function(), frame.file(), frame.line(), links.apply(frame));
  }
}
