package dev.ozz.core.hint;

import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells from a sequential run which pairs of calls are worth profiling. Such a run overstates what
 * they share: one task on one CPU makes both calls, and the second reuses what the first has freed.
 * So the filter learns from each pair that is profiled.
 */
public final class PairFilter {
  private static final int MANY_EVENTS = 30_000;

  private final LocalSites local = new LocalSites();
  private final LongSet profiled = new LongOpenHashSet();
  private final LongSet gaveHints = new LongOpenHashSet();

  /** What a sequential run shows of two calls. */
  public final class Talk {
    private final Trace first;
    private final Trace second;
    private final LongSet communication;

    /** Working hints out is most of the host's work, so it is done late, and once. */
    private @Nullable List<Hint> hints;

    private Talk(Trace first, Trace second) {
      this.first = first;
      this.second = second;
      this.communication = first.communicationWith(second, local::contains);
    }

    /** How they talk, less what is known to need one CPU. */
    public LongSet communication() {
      return communication;
    }

    /**
     * Whether they look as if they would have a hint with an effect, if they talk in these ways.
     */
    public boolean isPromising(LongSet ways) {
      return mayGiveHints(ways) && !hints().isEmpty();
    }

    /** The ways to talk that promise a likely hint here, and gave none when they were profiled. */
    public LongSet promisedDespiteProfiles() {
      LongSet ways = heldBack(communication);
      if (!ways.isEmpty()) {
        ways.retainAll(LongOpenHashSet.toSet(communicationsOf(hints().stream())));
      }
      return ways;
    }

    /** The sure and likely hints that they seem to have. */
    public List<Hint> hints() {
      if (hints == null) {
        hints =
            isLong(first, second)
                ? List.of()
                : Hints.promised(first, second, local::contains).toList();
      }
      return hints;
    }
  }

  public Talk talkOf(Trace first, Trace second) {
    return new Talk(first, second);
  }

  /** A test of such calls costs as much as dozens of others, so they wait for those. */
  public static boolean isLong(Trace first, Trace second) {
    return first.events().size() + second.events().size() > MANY_EVENTS;
  }

  /** False if every one of these ways to talk has been profiled, and never gave a likely hint. */
  public synchronized boolean mayGiveHints(LongSet communication) {
    return communication
        .longStream()
        .anyMatch(one -> !profiled.contains(one) || gaveHints.contains(one));
  }

  /** Those of these ways to talk that have given a likely hint. */
  public synchronized LongSet withHints(LongSet communication) {
    return LongOpenHashSet.toSet(communication.longStream().filter(gaveHints::contains));
  }

  /** Compares what a pair seemed to share in a sequential run with its own profiles and hints. */
  public synchronized void learn(
      LongSet communication, LongSet sharedOnOneCpu, List<PairProfile> profiles, List<Hint> hints) {
    local.learn(sharedOnOneCpu, profiles);
    profiled.addAll(communication);
    communicationsOf(hints.stream().filter(hint -> !hint.doubtful())).forEach(gaveHints::add);
  }

  /** Takes these ways to talk as never profiled. */
  public synchronized void forget(LongSet communication) {
    profiled.removeAll(communication);
  }

  private synchronized LongSet heldBack(LongSet communication) {
    return LongOpenHashSet.toSet(
        communication
            .longStream()
            .filter(one -> profiled.contains(one) && !gaveHints.contains(one)));
  }

  private static LongStream communicationsOf(Stream<Hint> hints) {
    return hints
        .flatMap(hint -> hint.reordered().stream())
        .mapToLong(
            one ->
                one.access().writes()
                    ? Trace.communication(one.access().site(), one.partnerSite())
                    : Trace.communication(one.partnerSite(), one.access().site()));
  }
}
