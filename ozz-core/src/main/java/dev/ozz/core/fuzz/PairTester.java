package dev.ozz.core.fuzz;

import dev.ozz.core.hint.BarrierPosition;
import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Hints;
import dev.ozz.core.hint.Moves;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.ReorderKind;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.search.Focus;
import dev.ozz.core.search.PairSearch;
import dev.ozz.core.search.Shortlist;
import dev.ozz.core.vm.Job;
import dev.ozz.core.vm.TestReport;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses pairs and hints for one guest. Each method tests one pair, if there is such a pair. */
final class PairTester {
  private static final int MAX_LEFT_OVERS = 12;
  private static final int MAX_REPEATED = 4;
  private static final int MAX_WAKE_UP_HINTS = 24;

  /** As a rule one side has its barrier, and the sleeper must be paused after its first check. */
  private static final Comparator<Hint> WAKE_UP_RANK =
      Comparator.comparing((Hint hint) -> !hint.prospect().halfOrdered())
          .thenComparing(hint -> hint.plan().points().size() == 1 || hint.doubtful());

  private final PairSearch search;
  private final GuestListener listener;
  private final Focus focus;
  private final PairQueue pairs;
  private final AimedPairs aimed;
  private final WakeUpPairs wakeUps;
  private final ExercisedReorderings exercised;
  private final CorpusAdmission admission;
  private final VisitCounts planVisits = new VisitCounts();
  private final NewestFirst<CallPair> waitingWithDoubtful = new NewestFirst<>();
  private final NewestFirst<PairQueue.Entry> waitingWithMove = new NewestFirst<>();
  private final TypicalTime typical = new TypicalTime();

  /** {@code allowance} is how many tests the pair gets at a time. */
  private record Profiled(CallPair pair, List<PairProfile> profiles, int allowance) {
    Stream<Hint> hints() {
      return usable(Hints.rank(profiles));
    }
  }

  PairTester(
      PairSearch search,
      GuestListener listener,
      Focus focus,
      PairQueue pairs,
      AimedPairs aimed,
      WakeUpPairs wakeUps,
      ExercisedReorderings exercised,
      CorpusAdmission admission) {
    this.search = search;
    this.listener = listener;
    this.focus = focus;
    this.pairs = pairs;
    this.aimed = aimed;
    this.wakeUps = wakeUps;
    this.exercised = exercised;
    this.admission = admission;
  }

  boolean testPromising() {
    return testNew(pairs.next(true), true);
  }

  boolean testUnpromising() {
    return testNew(pairs.next(false), false);
  }

  /** Runs the best few hints of any outlook that are still new after a pair's turn. */
  boolean testDoubtful() {
    Optional<CallPair> next = waitingWithDoubtful.poll();
    next.map(this::profile)
        .ifPresent(
            one -> {
              List<Hint> hints =
                  one.hints()
                      .filter(hint -> focus.allows(hint) && exercised.isNew(hint))
                      .limit(Math.min(MAX_LEFT_OVERS, one.allowance()))
                      .toList();
              search.test(one.pair(), hints);
              exercised.attempt(hints);
            });
    return next.isPresent();
  }

  boolean testMoved() {
    return testNew(waitingWithMove.poll(), false);
  }

  /** A narrow focus soon runs out of promising pairs, and is worth the long shots. */
  boolean testAnyInFocus() {
    return focus.isNarrow() && (testDoubtful() || testUnpromising());
  }

  /** Tests known sites in another state, whether or not their reorderings have run before. */
  boolean testKnown() {
    Optional<CallPair> next = pairs.nextKnown();
    next.map(this::profile)
        .ifPresent(one -> testLeastTested(one, one.hints().filter(focus::allows)));
    return next.isPresent();
  }

  /** Runs the best hints of a new corpus program, whether or not their reorderings have run. */
  boolean testOfCorpus() {
    Optional<CallPair> next = pairs.nextOfCorpus();
    next.ifPresent(
        pair ->
            search.test(
                pair,
                profile(pair)
                    .hints()
                    .filter(hint -> !hint.doubtful() && focus.allows(hint))
                    .limit(MAX_REPEATED)
                    .toList()));
    return next.isPresent();
  }

  /** A wake-up is lost when a load passes a store, on either side. */
  boolean testWakeUp() {
    Optional<CallPair> next = wakeUps.next();
    next.map(this::profile)
        .ifPresent(
            one ->
                testLeastTested(
                    one,
                    one.hints()
                        .filter(hint -> hint.kind() == ReorderKind.STORE_LOAD && focus.allows(hint))
                        .sorted(WAKE_UP_RANK)
                        .limit(MAX_WAKE_UP_HINTS)));
    return next.isPresent();
  }

  /** Whether {@link #testAimed} has something new, which goes before all other work. */
  boolean hasNewAim() {
    return aimed.hasUntested();
  }

  /** Tests across the place of a barrier that a patch has removed. */
  boolean testAimed() {
    Optional<AimedPairs.Entry> next = aimed.next();
    next.ifPresent(
        entry -> {
          BarrierPosition position = entry.barrier().position();
          LongSet near = entry.barrier().where().functionSites();
          Profiled profiled = profile(entry.pair());
          List<PairProfile> profiles = profiled.profiles();
          List<Hint> hints = usable(Hints.across(profiles, position)).toList();
          List<TestReport> reports = testLeastTested(profiled, hints.stream());
          boolean ordered =
              hints.isEmpty()
                  && profiles.stream()
                      .anyMatch(
                          one ->
                              position.isSharedAcross(one.of(0), one.of(1), near)
                                  || position.isSharedAcross(one.of(1), one.of(0), near));
          aimed.record(
              entry.barrier(),
              new Crossings(
                  1,
                  ordered ? 1 : 0,
                  reports.size(),
                  (int) reports.stream().filter(TestReport::effective).count()));
        });
    return next.isPresent();
  }

  /** A pair has more hints than one turn can run, so each turn takes those that have run least. */
  private List<TestReport> testLeastTested(Profiled profiled, Stream<Hint> ranked) {
    List<Hint> sorted =
        ranked
            .sorted(Comparator.comparingInt(hint -> planVisits.of(hint.plan().siteKey())))
            .toList();
    List<Hint> chosen =
        Stream.concat(
                sorted.stream().filter(hint -> !hint.doubtful()),
                sorted.stream().filter(Hint::doubtful).limit(MAX_LEFT_OVERS))
            .limit(profiled.allowance())
            .toList();
    chosen.forEach(hint -> planVisits.add(hint.plan().siteKey()));
    return search.test(profiled.pair(), chosen);
  }

  /** Runs the best of the sure and likely hints that hold a new reordering. */
  private boolean testNew(Optional<PairQueue.Entry> next, boolean promising) {
    if (next.isEmpty()) {
      return false;
    }
    PairQueue.Entry entry = next.get();
    Profiled profiled = profile(entry.pair());
    List<Hint> hints = profiled.hints().filter(focus::allows).toList();
    pairs.profiled(entry, profiled.profiles(), hints);
    List<Hint> fresh = hints.stream().filter(exercised::isNew).toList();
    PairRating.Choice choice =
        pairs.choose(
            entry, fresh.stream().filter(hint -> !hint.doubtful()).toList(), profiled.allowance());
    Shortlist shortlist = new Shortlist(choice.now(), profiled.allowance());
    long known = listener.newReorderings();
    List<Hint> tested = search.test(entry.pair(), shortlist);
    boolean gaveNews = listener.newReorderings() > known;
    exercised.attempt(tested);
    pairs.tested(entry.pair(), profiled.profiles(), tested, gaveNews);
    List<Hint> left =
        Stream.concat(shortlist.left().stream(), choice.later().stream())
            .filter(exercised::isNew)
            .toList();
    if (!left.isEmpty()) {
      pairs.resume(entry, left);
    }
    if (entry.isResumed() || search.isOver()) {
      return true;
    }
    offerMoves(entry, profiled.profiles());
    if (tested.size() + left.size() < fresh.size()) {
      waitingWithDoubtful.add(entry.pair());
    }
    if (gaveNews) {
      admission.forCommunication(entry);
    } else if (promising && tested.isEmpty()) {
      admission.offerWithoutCallsBetween(entry);
    }
    return true;
  }

  private void offerMoves(PairQueue.Entry entry, List<PairProfile> profiles) {
    if (entry.pair().mayMove()) {
      Moves.of(profiles, entry.sharedOnOneCpu()).stream()
          .filter(pairs::claim)
          .forEach(move -> waitingWithMove.add(entry.moving(move)));
    }
  }

  private Profiled profile(CallPair pair) {
    long began = System.nanoTime();
    List<PairProfile> profiles = search.profile(pair, Job.Option.PAIR_ONLY);
    double cost = typical.costOf((System.nanoTime() - began) / Math.max(1, profiles.size()));
    return new Profiled(pair, profiles, (int) Math.ceil(Shortlist.allowanceOf(profiles) / cost));
  }

  private static Stream<Hint> usable(List<Hint> hints) {
    return hints.stream().filter(hint -> !hint.futile());
  }
}
