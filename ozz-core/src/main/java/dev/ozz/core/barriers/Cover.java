package dev.ozz.core.barriers;

import dev.ozz.core.model.Event;
import dev.ozz.core.patch.SourceOutline;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.site.Site;
import dev.ozz.core.testbed.Target;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What ordered the same accesses as a barrier that had no effect.
 *
 * @param what "a lock", or the other barrier
 */
public record Cover(String what, String file, String function, int line) {
  private static final Pattern TAKES_LOCK =
      Pattern.compile("\\b(?!\\w*unlock|rcu_read)(?:\\w*lock\\w*|\\w*guard|down\\w*)\\(");

  /** {@code cover} is the event that {@link Covers} found for the barrier at {@code barrier}. */
  static Cover of(Event cover, Site barrier, Target target) {
    Site.Frame place = SiteName.of(cover.site(), target.sites()).written();
    if (cover.locks()) {
      // The site lies in the lock's own code, and only the source says who called that.
      place =
          barrier.frames().stream()
              .dropWhile(frame -> !frame.equals(barrier.written()))
              .flatMap(frame -> lockBefore(frame, target).stream())
              .findFirst()
              .orElse(place);
    }
    return new Cover(
        cover.locks() ? "a lock" : Form.nameOf(cover.word()),
        place.file(),
        place.function(),
        place.line());
  }

  private static Optional<Site.Frame> lockBefore(Site.Frame frame, Target target) {
    SourceOutline outline =
        new SourceOutline(target.kernel().lines(frame.file()).orElse(List.of()));
    return outline.at(frame.line()).stream()
        .flatMap(statement -> outline.around(statement).stream())
        .filter(one -> one.last() < frame.line() && TAKES_LOCK.matcher(one.text()).find())
        .reduce((one, next) -> next)
        .map(one -> new Site.Frame(frame.file(), frame.function(), one.first()));
  }

  @Override
  public String toString() {
    return "%s at %s:%d, in %s()".formatted(what, file, line, function);
  }
}
