package dev.ozz.core.triage;

import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.model.Event;
import dev.ozz.core.report.MissingBarrier;
import dev.ozz.core.report.SiteName;
import dev.ozz.core.site.Site;
import dev.ozz.core.testbed.Target;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The line at which a developer would write the barrier for a gap, and on which side of it. */
record BarrierPlace(Site.Frame frame, MissingBarrier.Side side) {
  /** {@code remedy} is null if none is known. */
  static BarrierPlace of(Gap gap, @Nullable Remedy remedy, Target target) {
    SourceStatements statements = new SourceStatements(target.kernel());
    boolean follows = gap.followsEarlier(target.sites());
    SiteName site = SiteName.of((follows ? gap.earlier() : gap.later()).site(), target.sites());
    if (remedy != null && remedy.side() == MissingBarrier.Side.AT) {
      return new BarrierPlace(site.written(), remedy.side());
    }
    if (!follows) {
      return new BarrierPlace(before(gap, site, statements, target), MissingBarrier.Side.BEFORE);
    }
    // Nothing can follow a return, so the barrier goes to the caller, or to the later access.
    return Stream.concat(
            Stream.of(site.written()),
            site.frames().stream().dropWhile(one -> !one.equals(site.written())))
        .filter(one -> !statements.returnsAt(one))
        .findFirst()
        .map(one -> new BarrierPlace(one, MissingBarrier.Side.AFTER))
        .orElseGet(
            () ->
                new BarrierPlace(
                    SiteName.of(gap.later().site(), target.sites()).written(),
                    MissingBarrier.Side.BEFORE));
  }

  private static Site.Frame before(
      Gap gap, SiteName site, SourceStatements statements, Target target) {
    List<Site.Frame> frames = site.frames();
    if (frames.isEmpty()
        || gap.kind() != ReorderKind.STORE_LOAD
        || gap.hasFreeBarrierAtEnd(target.sites())) {
      return site.written();
    }
    // A helper that only returns what it loads has other callers, which need no barrier.
    int depth = frames.indexOf(site.written());
    while (depth + 1 < frames.size()
        && statements.returnsAt(frames.get(depth))
        && ranBeforeCall(frames.subList(depth + 1, frames.size()), gap, target)) {
      depth++;
    }
    return frames.get(depth);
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
