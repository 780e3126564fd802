package dev.ozz.core.barriers;

import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.site.Site;
import dev.ozz.core.workdir.FindingFolder;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of the source that orders accesses, with all that has been tried without it. */
public final class Barrier {
  private final Site.Frame place;
  private final LongSet sites = new LongOpenHashSet();
  private int programs;
  private int pairs;
  private int tests;
  private int effectiveTests;
  private @Nullable FindingFolder finding;

  /** What dropping a barrier has shown. None of these says that it is redundant. */
  public enum Status {
    NEEDED,
    NO_EFFECT_SEEN,
    UNREACHED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /**
   * What was tried.
   *
   * @param programs those that ran the barrier
   * @param pairs pairs of calls that had a hint across it
   * @param effectiveTests tests in which a load missed a store
   */
  public record Tried(int programs, int pairs, int tests, int effectiveTests) {}

  Barrier(Site.Frame place) {
    this.place = place;
  }

  public Site.Frame place() {
    return place;
  }

  /** As {@code --drop-barrier} takes it. */
  public String name() {
    return place.file() + ":" + place.line();
  }

  public synchronized Status status() {
    if (finding != null) {
      return Status.NEEDED;
    }
    return programs > 0 ? Status.NO_EFFECT_SEEN : Status.UNREACHED;
  }

  public synchronized Tried tried() {
    return new Tried(programs, pairs, tests, effectiveTests);
  }

  /** What goes wrong without it. */
  public synchronized Optional<FindingFolder> finding() {
    return Optional.ofNullable(finding);
  }

  /** One for each inlined copy. */
  LongSet sites() {
    return sites;
  }

  Stream<BarrierOverride> dropped() {
    return sites
        .longStream()
        .mapToObj(site -> new BarrierOverride(site, BarrierOverride.Change.DROP));
  }

  synchronized void noteProgram() {
    programs++;
  }

  synchronized void notePair() {
    pairs++;
  }

  synchronized void noteTest(boolean effective) {
    effectiveTests += effective ? 1 : 0;
    tests++;
  }

  synchronized void noteNeeded(FindingFolder proof) {
    finding = finding == null ? proof : finding;
  }
}
