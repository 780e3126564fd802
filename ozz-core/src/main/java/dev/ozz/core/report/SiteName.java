package dev.ozz.core.report;

import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import java.util.List;
import java.util.function.Predicate;

/**
 * A site as a finding keeps it: by id for the same build, and by source for any other.
 *
 * @param id in hex, since JSON readers round large numbers
 * @param frames the inlining chain, innermost first; empty if the site table lacked the site
 */
public record SiteName(String id, List<Site.Frame> frames, int ordinal) {
  public SiteName {
    Long.parseUnsignedLong(id, 16);
  }

  public static SiteName of(long id, SiteTable sites) {
    String hex = Long.toHexString(id);
    return sites
        .find(id)
        .map(site -> new SiteName(hex, site.frames(), site.ordinal()))
        .orElse(new SiteName(hex, List.of(), 0));
  }

  public long number() {
    return Long.parseUnsignedLong(id, 16);
  }

  /** Whether the access is in a function with such a name, or inlined into one. */
  public boolean isWithin(Predicate<String> function) {
    return frames.stream().map(Site.Frame::function).anyMatch(function);
  }

  /** The line that a developer would edit. */
  public Site.Frame written() {
    return frames.isEmpty()
        ? new Site.Frame("?", "site_" + id, 0)
        : new Site(0, frames, ordinal).written();
  }
}
