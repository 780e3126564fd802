package dev.ozz.core.fuzz;

import dev.ozz.core.hint.Hint;
import dev.ozz.core.hint.Moves;
import dev.ozz.core.hint.PairFilter;
import dev.ozz.core.hint.PairProfile;
import dev.ozz.core.hint.Trace;
import dev.ozz.core.model.Plan;
import dev.ozz.core.pair.CallPair;
import dev.ozz.core.site.SiteTable;
import dev.ozz.syzlang.program.Program;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The pairs of calls that wait for reorder tests. A pair is worth testing if its calls talk through
 * sites that no tested pair has used: that is a second kind of coverage, beside KCOV's edges.
 */
final class PairQueue {
  /** How many pairs may queue for one communication before it counts as known. */
  private static final int MAX_OFFERS = 3;

  private static final int MAX_WAITING = 20_000;
  private static final int MAX_REMEMBERED = 200_000;

  /** See {@link TypicalTime#costOf}. */
  private static final double TOO_DEAR_TO_REPEAT = 10;

  /** A pair takes this many jobs before and beside its first test. */
  private static final double JOBS_OF_A_PAIR = 5;

  /** A pair that is worth less than this, for its cost, is no longer promising. */
  private static final double LEAST_PROMISE = 0.02;

  private static final Comparator<Entry> RANK =
      Comparator.comparingDouble((Entry entry) -> -entry.worth() / entry.testCost())
          .thenComparingInt(entry -> entry.program().size());

  private final PairRating rating;
  private final AttemptTracker communications = new AttemptTracker(MAX_OFFERS);
  private final AttemptTracker reopened = new AttemptTracker(MAX_OFFERS);
  private final LongSet seenInCorpus = new LongOpenHashSet();
  private final PairFilter filter = new PairFilter();
  private final AttemptTracker movedAt = new AttemptTracker(1);
  private final BoundedQueue<Entry> promising = new BoundedQueue<>(RANK, MAX_WAITING);
  private final BoundedQueue<Entry> others = new BoundedQueue<>(RANK, MAX_WAITING);
  private final BoundedQueue<Entry> longOnes = new BoundedQueue<>(RANK, MAX_WAITING);
  private final LeastTested<CallPair> known = new LeastTested<>();
  private final LeastTested<CallPair> ofCorpus = new LeastTested<>();

  /**
   * A waiting pair.
   *
   * @param cost that of its program; see {@link TypicalTime#costOf}
   * @param testCost that of one of its tests; see {@link PairRating#costOf}
   * @param news the communications that it was queued for; none once it has had a turn
   * @param leads those of its best hints
   * @param worth what it was worth when last looked at
   * @param sharedOnOneCpu the sites at which its calls conflicted when they ran in order
   */
  record Entry(
      Program program,
      double cost,
      double testCost,
      CallPair pair,
      LongSet news,
      List<Lead> leads,
      double worth,
      LongSet sharedOnOneCpu) {
    Entry withWorth(double now) {
      return new Entry(program, cost, testCost, pair, news, leads, now, sharedOnOneCpu);
    }

    Entry withoutLeads() {
      return new Entry(program, cost, testCost, pair, news, List.of(), 0, sharedOnOneCpu);
    }

    Entry resuming(List<Lead> left) {
      return new Entry(program, cost, testCost, pair, LongSet.of(), left, 0, LongSet.of());
    }

    boolean isResumed() {
      return news.isEmpty();
    }

    Entry moving(Plan.Point move) {
      return new Entry(
          program, cost, testCost, pair.moving(move), news, leads, worth, LongSet.of());
    }
  }

  PairQueue(SiteTable sites) {
    rating = new PairRating(sites);
  }

  /**
   * The traces are those of the pair's threads in a sequential run.
   *
   * @param joinsCorpus whether the program does, and so stands for a new state
   */
  void offer(
      Program program,
      double cost,
      Supplier<CallPair> pair,
      Trace first,
      Trace second,
      boolean joinsCorpus) {
    PairFilter.Talk talk = filter.talkOf(first, second);
    LongSet communication = talk.communication();
    if (communication.isEmpty()) {
      return;
    }
    boolean repeatable = cost <= TOO_DEAR_TO_REPEAT && !PairFilter.isLong(first, second);
    long state = stateOf(first, second);
    // Corpus programs share most of their set-up, and so most of their pairs.
    if (joinsCorpus && isFirstOfCorpus(state + LeastTested.groupOf(communication))) {
      reopen(talk);
      // In a new state, a reordering that was harmless before may do harm.
      LongSet withHints = repeatable ? filter.withHints(communication) : LongSet.of();
      if (!withHints.isEmpty() && talk.isPromising(withHints)) {
        ofCorpus.offer(LeastTested.groupOf(withHints), state, program.size(), pair);
      }
    }
    LongSet news = newsAmong(communication);
    if (news.isEmpty()) {
      if (repeatable && filter.mayGiveHints(communication)) {
        known.offer(LeastTested.groupOf(communication), state, program.size(), pair);
      }
      return;
    }
    communications.attempt(news);
    CallPair made = pair.get();
    boolean likely = !made.starvesOthers() && talk.isPromising(news);
    Entry entry =
        new Entry(
            program,
            cost,
            PairRating.costOf(cost, first, second),
            made,
            news,
            likely ? rating.bestLeadsOf(talk.hints()) : List.of(),
            0,
            Moves.sharedOnOneCpu(first, second));
    add(PairFilter.isLong(first, second) ? longOnes : likely ? promising : others, entry);
  }

  /** A hint runs now if it is a better use of the time than the next pair would be. */
  PairRating.Choice choose(Entry entry, List<Hint> hints, int most) {
    return rating.choose(hints, barFor(entry), most);
  }

  private synchronized double barFor(Entry entry) {
    return promising
        .peek()
        .map(next -> next.worth() / (next.testCost() * JOBS_OF_A_PAIR) * entry.testCost())
        .orElse(0.0);
  }

  /** The pair gets another turn, when these hints are the best that wait. */
  void resume(Entry entry, List<Hint> left) {
    add(promising, entry.resuming(rating.bestLeadsOf(left)));
  }

  /** Those of these ways to talk for which a pair would still be queued. */
  LongSet newsAmong(LongSet communication) {
    return communications.open(communication);
  }

  /** Sites that gave no likely hint in one state count as new again if they promise one here. */
  private void reopen(PairFilter.Talk talk) {
    LongSet promised = reopened.open(talk.promisedDespiteProfiles());
    reopened.attempt(promised);
    filter.forget(promised);
    communications.reopen(promised);
  }

  private synchronized boolean isFirstOfCorpus(long pair) {
    if (seenInCorpus.size() == MAX_REMEMBERED) {
      seenInCorpus.clear();
    }
    return seenInCorpus.add(pair);
  }

  private static long stateOf(Trace first, Trace second) {
    return HashCommon.mix(first.stateKey()) + second.stateKey();
  }

  Optional<CallPair> nextOfCorpus() {
    return ofCorpus.next();
  }

  /** Whether no pair has had a move at this site yet. From now on, one has. */
  boolean claim(Plan.Point move) {
    return !movedAt.finish(LongSet.of(move.site())).isEmpty();
  }

  /** A promising pair is one whose sequential run already shows a hint that may have an effect. */
  synchronized Optional<Entry> next(boolean ofPromising) {
    return ofPromising ? next(promising) : next(others).or(() -> next(longOnes));
  }

  /** A pair that talks in no new way. Its sites may still fail in this state. */
  Optional<CallPair> nextKnown() {
    return known.next();
  }

  private Optional<Entry> next(BoundedQueue<Entry> queue) {
    return queue.pollUpdated(
        entry -> {
          if (!entry.isResumed() && communications.countNotDone(entry.news()) == 0) {
            return Optional.empty();
          }
          Entry now = rated(entry);
          if (queue == promising && !isStillPromising(now)) {
            add(others, entry.isResumed() ? entry : entry.withoutLeads());
            return Optional.empty();
          }
          return Optional.of(now);
        });
  }

  private boolean isStillPromising(Entry entry) {
    return entry.worth() >= LEAST_PROMISE * entry.testCost()
        && (entry.isResumed() || filter.mayGiveHints(entry.news()));
  }

  private Entry rated(Entry entry) {
    return entry.withWorth(
        rating.worthOf(
            entry.pair(), entry.leads(), () -> communications.countNotDone(entry.news())));
  }

  void profiled(Entry entry, List<PairProfile> profiles, List<Hint> hints) {
    filter.learn(entry.news(), entry.sharedOnOneCpu(), profiles, hints);
  }

  /** Takes note of a pair's turn, and of whether that has exercised anything new. */
  void tested(CallPair pair, List<PairProfile> profiles, List<Hint> hints, boolean gaveNews) {
    rating.tested(pair, hints, gaveNews);
    profiles.forEach(one -> communications.finish(one.thread0().communicationWith(one.thread1())));
  }

  private synchronized void add(BoundedQueue<Entry> queue, Entry entry) {
    queue.add(rated(entry));
  }
}
