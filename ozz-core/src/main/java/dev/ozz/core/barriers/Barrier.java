package dev.ozz.core.barriers;

import dev.ozz.core.model.BarrierOverride;
import dev.ozz.core.model.Event;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.site.Site;
import dev.ozz.core.testbed.Target;
import dev.ozz.core.workdir.FindingFolder;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One line of the source that orders accesses, with all that has been tried without it. */
public final class Barrier {
  private static final int MAX_WAITING_PAIRS = 32;
  private static final int MAX_LOOKS_FOR_A_COVER = 64;

  private final Site site;
  private final List<Form> weakerForms;
  private final Queue<CallPair> untriedWhenWeaker = new ArrayDeque<>();
  private final LongSet sites = new LongOpenHashSet();
  private int programs;
  private int pairs;
  private int tests;
  private int effectiveTests;
  private int pairsWhenWeaker;
  private int looksForACover;
  private @Nullable FindingFolder finding;
  private @Nullable Cover cover;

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

  Barrier(Site site) {
    this.site = site;
    this.weakerForms = new ArrayList<>(Form.weakerThan(site.word()));
  }

  public Site.Frame place() {
    return site.written();
  }

  /** As it is written, such as {@code smp_mb()}. */
  public String form() {
    return Form.nameOf(site.word());
  }

  /** Of a needed barrier, the weakest form under which no test failed. That may be its own. */
  public synchronized Optional<String> weakest() {
    return finding == null
        ? Optional.empty()
        : Optional.of(
            weakerForms.isEmpty() || pairsWhenWeaker == 0
                ? form()
                : weakerForms.get(0).primitive());
  }

  /** Empty if anything has been reordered across this barrier's place. */
  public synchronized Optional<Cover> cover() {
    return Optional.ofNullable(cover).filter(one -> finding == null && effectiveTests == 0);
  }

  /** As {@code --drop-barrier} takes it. */
  public String name() {
    return place().file() + ":" + place().line();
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

  Stream<BarrierOverride> replacedBy(Form form) {
    return sites.longStream().boxed().flatMap(form::at);
  }

  /** Whether it is needed, and no test could show any more. */
  synchronized boolean isDecided() {
    return finding != null && weakerForms.isEmpty();
  }

  /** Those under which no test has failed yet. */
  synchronized List<Form> weakerForms() {
    return List.copyOf(weakerForms);
  }

  synchronized void noteTooWeak(Form form) {
    weakerForms.remove(form);
  }

  /** Keeps a pair for the weaker forms, which are tried only once the barrier is needed. */
  synchronized void keepForWeakerForms(CallPair pair) {
    if (!weakerForms.isEmpty()
        && untriedWhenWeaker.add(pair)
        && untriedWhenWeaker.size() > MAX_WAITING_PAIRS) {
      untriedWhenWeaker.remove();
    }
  }

  synchronized Optional<CallPair> nextForWeakerForms() {
    return finding == null || weakerForms.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(untriedWhenWeaker.poll());
  }

  synchronized void noteTriedWhenWeaker() {
    pairsWhenWeaker++;
  }

  /** Counts as one look. */
  synchronized boolean wantsCover() {
    return cover == null && finding == null && looksForACover++ < MAX_LOOKS_FOR_A_COVER;
  }

  synchronized void noteCover(Event event, Target target) {
    cover = Cover.of(event, site, target);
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
