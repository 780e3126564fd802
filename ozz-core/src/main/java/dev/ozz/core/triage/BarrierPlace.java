package dev.ozz.core.triage;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.site.Site;
import dev.ozz.core.testbed.Target;
import java.util.List;
import java.util.stream.Stream;

/** Finds the line at which a developer would write the barrier for a gap. */
final class BarrierPlace {
  private BarrierPlace() {}

  static Site.Frame of(Gap gap, Target target) {
    boolean follows = gap.followsEarlier(target.sites());
    SiteName site = SiteName.of((follows ? gap.earlier() : gap.later()).site(), target.sites());
    List<Site.Frame> frames = site.frames();
    if (follows
        || frames.isEmpty()
        || gap.kind() != ReorderKind.STORE_LOAD
        || gap.hasFreeBarrierAtEnd(target.sites())) {
      return site.written();
    }
    // A helper that only returns what it loads has other callers, which need no barrier.
    int depth = frames.indexOf(site.written());
    while (depth + 1 < frames.size()
        && isReturn(frames.get(depth), target)
        && ranBeforeCall(frames.subList(depth + 1, frames.size()), gap, target)) {
      depth++;
    }
    return frames.get(depth);
  }

  private static boolean isReturn(Site.Frame frame, Target target) {
    return target
        .kernel()
        .line(frame.file(), frame.line())
        .filter(line -> line.strip().startsWith("return "))
        .isPresent();
  }

  /**
   * Whether the caller was at an earlier line within the gap, so that its call lies in the gap too.
   */
  private static boolean ranBeforeCall(List<Site.Frame> callers, Gap gap, Target target) {
    Site.Frame caller = callers.get(0);
    return Stream.concat(Stream.of(gap.earlier()), gap.between().stream())
        .mapToLong(Event::site)
        .mapToObj(site -> SiteName.of(site, target.sites()).frames())
        .filter(frames -> frames.size() >= callers.size())
        .map(frames -> frames.subList(frames.size() - callers.size(), frames.size()))
        .anyMatch(
            frames ->
                frames.get(0).function().equals(caller.function())
                    && frames.get(0).line() < caller.line()
                    && frames.subList(1, frames.size()).equals(callers.subList(1, callers.size())));
  }
}
