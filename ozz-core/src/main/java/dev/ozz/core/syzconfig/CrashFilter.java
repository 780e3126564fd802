package dev.ozz.core.syzconfig;

import static dev.ozz.core.syzconfig.CodeFilter.anyFinds;

import com.google.re2j.Pattern;
import dev.ozz.core.crash.Crash;
import dev.ozz.core.site.Site;
import dev.ozz.core.site.SiteTable;
import java.util.List;

/** Which crashes a config wants to hear of. */
public final class CrashFilter {
  private final List<Pattern> ignores;
  private final List<Pattern> suppressions;
  private final List<Pattern> interests;

  CrashFilter(Keys root) {
    ignores = root.patterns("ignores");
    suppressions = root.patterns("suppressions");
    interests = root.patterns("interests");
  }

  /** {@code sites} tell which file the crashed function is in. */
  public boolean keeps(Crash crash, SiteTable sites) {
    if (anyFinds(ignores, crash.report().lines().findFirst().orElse(""))
        || anyFinds(suppressions, crash.report())) {
      return false;
    }
    return interests.isEmpty()
        || anyFinds(interests, crash.title())
        || sites.stream()
            .flatMap(site -> site.frames().stream())
            .filter(frame -> frame.function().equals(crash.function()))
            .map(Site.Frame::file)
            .anyMatch(file -> anyFinds(interests, file));
  }
}
